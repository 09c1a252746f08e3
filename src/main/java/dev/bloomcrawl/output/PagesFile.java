package dev.bloomcrawl.output;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;

/** {@code pages.jsonl}. It is cut back to its committed length on opening, and never padded or patched. */
public final class PagesFile implements Closeable {
    /** The file's state after a commit: its length, and enough of its last line to notice an edit. */
    public record Mark(long length, long lastLineLength, long lastLineCrc) {}

    private final Path path;
    private final DurableFile file;

    public PagesFile(Disk disk, Path path, Mark committed) throws IOException {
        this.path = path;
        boolean existed = Files.exists(path);
        if (committed.length() > 0) {
            Altered.requireLength(path, committed.length());
            requireLastLine(committed);
        }
        this.file = new DurableFile(disk, path, committed.length());
        if (!existed || committed.length() == 0) {
            disk.syncDirectory(path.toAbsolutePath().resolve("..").normalize());
        }
    }

    /** Returns once the lines would survive a power cut. */
    public void append(List<byte[]> lines) throws IOException {
        if (lines.isEmpty()) {
            return;
        }
        // Writing past the end of a file that was cut meanwhile would fill the gap with zeros.
        Altered.requireLength(path, file.length());
        for (byte[] line : lines) {
            file.write(line);
        }
        file.sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void requireLastLine(Mark committed) throws IOException {
        byte[] last = new byte[(int) committed.lastLineLength()];
        try (RandomAccessFile in = new RandomAccessFile(path.toFile(), "r")) {
            in.seek(committed.length() - last.length);
            in.readFully(last);
        }
        if (crcOf(last) != committed.lastLineCrc()) {
            throw new Altered(path, "was edited: the last line that the crawl wrote is not where it was");
        }
    }

    public static long crcOf(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return crc.getValue();
    }
}
