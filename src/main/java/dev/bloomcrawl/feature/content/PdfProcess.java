package dev.bloomcrawl.feature.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.util.Objects;
import java.util.Timer;
import java.util.TimerTask;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.text.PDFTextStripper;

/**
 * The program that reads PDFs for {@link PdfReader}, in a JVM of its own. It writes {@link #READY}, then takes one path after
 * another on standard input, and ends when that does. For each it writes {@link #TITLE}, then {@link #PAGE} for each page,
 * and then {@link #END} or {@link #FAILURE}. Each of these four bytes is followed by a text's length and the text in UTF-8. If a
 * document passes a limit, it exits with a status that says which.
 */
public final class PdfProcess {
    static final int EXIT_OUT_OF_TIME = 71;
    static final int EXIT_OUT_OF_MEMORY = 72;

    static final int READY = 'r';
    static final int TITLE = 't';
    static final int PAGE = 'p';
    static final int END = 'e';
    static final int FAILURE = 'f';

    /** Longer than any real page's text. */
    private static final int LONGEST_PAGE = 1 << 20;

    private static final DataOutputStream OUT =
            new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));

    /** Counts ticks instead of reading the clock, so that the time spent suspended, as by Ctrl-Z, does not count. */
    private static final class Countdown extends TimerTask {
        private int secondsLeft;

        Countdown(int seconds) {
            secondsLeft = seconds;
        }

        @Override
        public void run() {
            if (--secondsLeft == 0) {
                Runtime.getRuntime().halt(EXIT_OUT_OF_TIME);
            }
        }
    }

    private PdfProcess() {}

    /** Takes the seconds that one document may take. The limit is kept here, so that it holds even if the crawler is killed. */
    public static void main(String[] arguments) throws IOException {
        // A library's log must neither mix with the output nor fill the disk.
        System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        Logger.getLogger("").setLevel(Level.OFF);
        // If a library is missing, this fails now, and no document gets the blame.
        new PDFTextStripper();
        OUT.write(READY);
        OUT.flush();
        DataInputStream in = new DataInputStream(System.in);
        Timer watchdog = new Timer(true);
        while (in.read() >= 0) {
            File file = new File(in.readUTF());
            TimerTask timeout = new Countdown(Integer.parseInt(arguments[0]));
            watchdog.schedule(timeout, 1000, 1000);
            try {
                read(file);
                send(END, "");
            } catch (OutOfMemoryError e) {
                Runtime.getRuntime().halt(EXIT_OUT_OF_MEMORY);
            } catch (InvalidPasswordException e) {
                send(FAILURE, "the PDF is locked by a password");
            } catch (IOException | RuntimeException | StackOverflowError | LinkageError e) {
                send(
                        FAILURE,
                        "the PDF is damaged: "
                                + Objects.requireNonNullElse(
                                        e.getMessage(), e.getClass().getSimpleName()));
            }
            timeout.cancel();
        }
    }

    private static void read(File file) throws IOException {
        try (PDDocument document = Loader.loadPDF(file)) {
            send(
                    TITLE,
                    Objects.requireNonNullElse(document.getDocumentInformation().getTitle(), ""));
            StringWriter page = new StringWriter();
            PDFTextStripper stripper = new PDFTextStripper() {
                @Override
                protected void endPage(PDPage ended) throws IOException {
                    send(PAGE, page.toString());
                    page.getBuffer().setLength(0);
                }
            };
            stripper.setLineSeparator("\n");
            stripper.setParagraphEnd("\n");
            stripper.writeText(document, page);
        }
    }

    private static void send(int kind, String text) throws IOException {
        byte[] bytes = text.substring(0, Math.min(text.length(), LONGEST_PAGE)).getBytes(UTF_8);
        OUT.write(kind);
        OUT.writeInt(bytes.length);
        OUT.write(bytes);
        OUT.flush();
    }
}
