package dev.bloomcrawl.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.logging.LogFactory;
import org.apache.fontbox.FontBoxFont;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.io.RandomAccessRead;
import org.jspecify.annotations.Nullable;

/**
 * Takes the text from PDFs, one at a time. A small PDF can make its parser loop or fill any heap, and only another
 * process can be stopped for sure. So {@link PdfProcess} does the work. It is started when first needed. Thread-safe.
 */
public final class PdfReader implements AutoCloseable {
    private static final int HEAP_MEGABYTES = 384;
    private static final int SECONDS = 30;

    /**
     * What was read.
     *
     * @param problem why that is not all of it, or null
     */
    record Pdf(String title, String text, @Nullable String problem) {}

    private final Path scratch;
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile @Nullable Process process;
    private volatile boolean closed;

    public PdfReader(Path scratch) {
        this.scratch = scratch;
    }

    Pdf read(InputStream body, int mostCharacters) throws IOException {
        Path file = Files.createTempFile(scratch, "document", ".pdf");
        lock.lock();
        try {
            Files.copy(body, file, StandardCopyOption.REPLACE_EXISTING);
            return read(running(), file, mostCharacters);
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

    private Pdf read(Process reader, Path file, int mostCharacters) {
        String title = "";
        StringBuilder text = new StringBuilder();
        try {
            DataOutputStream out = new DataOutputStream(reader.getOutputStream());
            out.write(0);
            out.writeUTF(file.toAbsolutePath().toString());
            out.flush();
            DataInputStream in = new DataInputStream(reader.getInputStream());
            while (text.length() <= mostCharacters) {
                int kind = in.readUnsignedByte();
                String part = new String(in.readNBytes(in.readInt()), UTF_8);
                switch (kind) {
                    case PdfProcess.TITLE -> title = part;
                    case PdfProcess.PAGE -> text.append(part).append("\n\n");
                    default -> {
                        return new Pdf(title, text.toString(), kind == PdfProcess.END ? null : part);
                    }
                }
            }
        } catch (IOException ended) {
            if (closed) {
                throw new CancellationException("the crawl has ended");
            }
        }
        stop();
        return new Pdf(
                title,
                text.substring(0, Math.min(text.length(), mostCharacters)),
                "reading the PDF took over " + SECONDS + " s or " + HEAP_MEGABYTES + " MB");
    }

    private Process running() throws IOException {
        Process running = process;
        if (running == null || !running.isAlive()) {
            ProcessBuilder builder = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx" + HEAP_MEGABYTES + "m",
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-XX:-UsePerfData",
                    "-Xlog:disable",
                    "-Djava.awt.headless=true",
                    "-Dpdfbox.fontcache=" + scratch,
                    "-cp",
                    classPath(),
                    PdfProcess.class.getName(),
                    String.valueOf(SECONDS));
            // An agent or a debugger that these name would write to the output, which is ours.
            builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
            running = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
            process = running;
        }
        return running;
    }

    private void stop() {
        Process running = process;
        if (running != null) {
            running.destroyForcibly().onExit().join();
        }
    }

    /** A program that embeds the crawler may have loaded it from elsewhere than its own class path. */
    private static String classPath() {
        return Stream.of(PdfProcess.class, Loader.class, FontBoxFont.class, RandomAccessRead.class, LogFactory.class)
                .map(type -> FileUtils.toFile(
                        type.getProtectionDomain().getCodeSource().getLocation()))
                .map(String::valueOf)
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }
}
