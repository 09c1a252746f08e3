package dev.bloomcrawl.job.lists;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.TextFiles;
import dev.bloomcrawl.model.ConfigException;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** The lines of a list that are not blank, as bytes, so that no two are ever decoded to the same text. */
final class LineReader implements Closeable {
    private static final int MAX_LINE = 1 << 20;

    /** The current line is the range from {@link #start} to {@link #end} in this. */
    final byte[] buffer = new byte[2 * MAX_LINE];

    int start;
    int end;

    private final InputStream in;
    private final String name;
    private final Flushable beforeWaiting;
    private int position;
    private int filled;
    private boolean afterReturn;
    private long number;

    /** Calls {@code beforeWaiting} before each read that may block, so that answers keep up with a slow pipe. */
    LineReader(InputStream bytes, String name, Flushable beforeWaiting) {
        this.name = name;
        this.beforeWaiting = beforeWaiting;
        try {
            BOMInputStream text = BOMInputStream.builder()
                    .setInputStream(bytes)
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            this.in = !text.hasBOM() || text.hasBOM(ByteOrderMark.UTF_8)
                    ? text
                    : ReaderInputStream.builder()
                            .setReader(new InputStreamReader(text, text.getBOMCharsetName()))
                            .setCharset(UTF_8)
                            .get();
        } catch (IOException e) {
            throw TextFiles.unreadable(name, e);
        }
    }

    /** Moves to the next line, and returns false if there is none. */
    boolean next() throws IOException {
        while (nextEvenIfBlank()) {
            for (int i = start; i < end; i++) {
                if (!isBlank(buffer[i])) {
                    return true;
                }
            }
        }
        return false;
    }

    static boolean isBlank(byte b) {
        return b == ' ' || b == '\t';
    }

    ConfigException error(String fault) {
        return new ConfigException(name + ":" + number + ": " + fault);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean nextEvenIfBlank() throws IOException {
        number++;
        start = position;
        while (position < filled || fill()) {
            byte b = buffer[position++];
            boolean restOfLineEnd = afterReturn && b == '\n';
            afterReturn = b == '\r';
            if (restOfLineEnd) {
                start = position;
            } else if (b == '\n' || b == '\r') {
                end = position - 1;
                return true;
            } else if (b == 0) {
                throw error("this is not plain text; unpack it, or save it as text in UTF-8");
            } else if (position - start > MAX_LINE) {
                throw error("the line is over 1 MB long");
            }
        }
        end = position;
        return end > start;
    }

    private boolean fill() throws IOException {
        beforeWaiting.flush();
        position -= start;
        System.arraycopy(buffer, start, buffer, 0, position);
        start = 0;
        try {
            filled = position + Math.max(0, in.read(buffer, position, 64 << 10));
        } catch (IOException e) {
            throw TextFiles.unreadable(name, e);
        }
        return filled > position;
    }
}
