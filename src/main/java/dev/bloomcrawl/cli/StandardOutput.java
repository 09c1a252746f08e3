package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.job.lists.Printer;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Writes data to standard output. Unlike {@code System.out} it reports a failed write, and on a terminal it replaces
 * control codes.
 */
final class StandardOutput implements Printer {
    /** The reader has gone, as {@code head} does when it has enough. */
    static final class ClosedPipe extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private static final int FILE_TYPE = 0xf000;
    private static final int FIFO = 0x1000;

    private final OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
    private final boolean terminal = isTerminal();

    /** Java cannot tell, so the launcher does. */
    static boolean isTerminal() {
        return Boolean.getBoolean("bloomcrawl.terminal.out");
    }

    @Override
    public void print(byte[] line) throws IOException {
        try {
            out.write(terminal ? PlainText.oneLine(new String(line, UTF_8)).getBytes(UTF_8) : line);
            out.write('\n');
        } catch (IOException e) {
            throw explained(e);
        }
    }

    @Override
    public void flush() throws IOException {
        try {
            out.flush();
        } catch (IOException e) {
            throw explained(e);
        }
    }

    /** Returns a stream to it. On a terminal it replaces the control codes too, but keeps the line ends. */
    OutputStream asStream() {
        return new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                byte[] safe = Arrays.copyOfRange(bytes, offset, offset + length);
                for (int i = 0; terminal && i < length; i++) {
                    safe[i] =
                            safe[i] >= 0 && safe[i] < ' ' && safe[i] != '\n' && safe[i] != '\t' ? (byte) ' ' : safe[i];
                }
                try {
                    out.write(safe);
                } catch (IOException e) {
                    throw explained(e);
                }
            }

            @Override
            public void flush() throws IOException {
                StandardOutput.this.flush();
            }
        };
    }

    /** Prints lines of text that may have come from the web. */
    static void printAll(List<String> lines) throws IOException {
        StandardOutput out = new StandardOutput();
        for (String line : lines) {
            out.print(PlainText.oneLine(line).getBytes(UTF_8));
        }
        out.flush();
    }

    private static IOException explained(IOException failure) {
        boolean pipe;
        try {
            pipe = ((int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE) == FIFO;
        } catch (IOException | UnsupportedOperationException unknown) {
            pipe = false;
        }
        // The message alone would not do: it is in the user's language.
        return pipe || String.valueOf(failure.getMessage()).contains("pipe")
                ? new ClosedPipe()
                : new IOException("cannot write to standard output: " + failure.getMessage(), failure);
    }
}
