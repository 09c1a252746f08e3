package dev.bloomcrawl.feature.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.system.Processes;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.model.CrawlException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Takes the text from PDFs, one at a time. A small PDF can make its parser loop or fill any heap, and only another
 * process can be stopped for sure. So {@link PdfProcess} does the work. It is started when first needed. Thread-safe.
 *
 * <p>That process can also end for reasons that are not the document's: a terminal sends Ctrl-C to it too. The document is
 * then read again by a new process.
 */
public final class PdfReader implements AutoCloseable {
    private static final int HEAP_MEGABYTES = 384;
    private static final int SECONDS = 30;
    private static final int TRIES = 3;

    /**
     * What was read.
     *
     * @param problem why that is not all of it, or null
     */
    record Pdf(String title, String text, @Nullable String problem) {}

    private record Message(int kind, String text) {}

    private final Path scratch;
    private final Path errorLog;
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile @Nullable Process process;
    private volatile boolean closed;
    private @Nullable String classPath;

    public PdfReader(Path scratch) {
        this.scratch = scratch;
        this.errorLog = scratch.resolve("pdf-reader.log");
    }

    /** Throws {@link CrawlException} if no process can be started, so that the document stays queued. */
    Pdf read(InputStream body, int mostCharacters) throws IOException {
        Path file = Files.createTempFile(scratch, "document", ".pdf");
        lock.lock();
        try {
            Files.copy(body, file, StandardCopyOption.REPLACE_EXISTING);
            return read(file, mostCharacters);
        } finally {
            lock.unlock();
            Files.deleteIfExists(file);
        }
    }

    @Override
    public void close() {
        closed = true;
        stop();
    }

    private Pdf read(Path file, int mostCharacters) {
        for (int tries = 1; ; tries++) {
            boolean started = false;
            try {
                Process reader = running();
                started = true;
                return read(reader, file, mostCharacters);
            } catch (IOException e) {
                if (closed) {
                    throw new CancellationException("the crawl has ended");
                }
                if (tries == TRIES && started) {
                    return new Pdf("", "", "the PDF reader crashed on it " + TRIES + " times (" + e.getMessage() + ")");
                }
                if (tries == TRIES) {
                    throw new CrawlException(
                            "cannot start the Java process that reads PDFs (" + e.getMessage()
                                    + "); nothing is lost: mend that or set output.documents to false, then resume",
                            e);
                }
            }
        }
    }

    /** Throws if the process ends, unless one of its limits ended it. */
    private Pdf read(Process reader, Path file, int mostCharacters) throws IOException {
        String title = "";
        StringBuilder text = new StringBuilder();
        try {
            DataOutputStream out = new DataOutputStream(reader.getOutputStream());
            out.write(0);
            out.writeUTF(file.toAbsolutePath().toString());
            out.flush();
            while (text.length() <= mostCharacters) {
                Message message = receive(reader);
                switch (message.kind) {
                    case PdfProcess.TITLE -> title = message.text;
                    case PdfProcess.PAGE -> text.append(message.text).append("\n\n");
                    default -> {
                        return new Pdf(title, text.toString(), message.kind == PdfProcess.END ? null : message.text);
                    }
                }
            }
        } catch (IOException ended) {
            int status = exitStatus(reader);
            String limit = switch (status) {
                case PdfProcess.EXIT_OUT_OF_TIME -> SECONDS + " s";
                case PdfProcess.EXIT_OUT_OF_MEMORY -> HEAP_MEGABYTES + " MB";
                default -> throw new IOException("exit status " + status, ended);
            };
            return new Pdf(title, text.toString(), "reading the PDF took over " + limit);
        }
        stop();
        return new Pdf(title, text.substring(0, mostCharacters), "the PDF's text is too long for this heap");
    }

    private static Message receive(Process reader) throws IOException {
        DataInputStream in = new DataInputStream(reader.getInputStream());
        int kind = in.readUnsignedByte();
        byte[] text = new byte[in.readInt()];
        in.readFully(text);
        return new Message(kind, new String(text, UTF_8));
    }

    private Process running() throws IOException {
        Process running = process;
        if (running != null && running.isAlive()) {
            return running;
        }
        running = command().redirectError(errorLog.toFile()).start();
        process = running;
        if (closed) {
            // It was closed too early to see this process.
            stop();
        }
        if (running.getInputStream().read() != PdfProcess.READY) {
            throw new IOException("exit status " + exitStatus(running) + ": " + startOfErrorLog());
        }
        return running;
    }

    private ProcessBuilder command() throws IOException {
        if (classPath == null) {
            classPath = PdfClassPath.build(scratch);
        }
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + HEAP_MEGABYTES + "m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-Djava.awt.headless=true",
                "-Dpdfbox.fontcache=" + scratch,
                "-cp",
                classPath,
                PdfProcess.class.getName(),
                String.valueOf(SECONDS));
        // An agent or a debugger that these name would write to the output, which is ours.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return builder;
    }

    private String startOfErrorLog() throws IOException {
        try (InputStream in = Files.newInputStream(errorLog)) {
            return PlainText.oneLine(new String(in.readNBytes(300), UTF_8)).strip();
        }
    }

    /** A process closes its output just before it ends, so it gets a moment to give its own status. */
    private static int exitStatus(Process reader) {
        return Processes.end(reader, Duration.ofSeconds(2));
    }

    private void stop() {
        Process running = process;
        if (running != null) {
            Processes.end(running, Duration.ZERO);
        }
    }
}
