package dev.bloomcrawl.output.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.base.disk.DurableFile;
import dev.bloomcrawl.base.disk.FileAlteredException;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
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
        requireCommitted(path, committed);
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
        FileAlteredException.requireLength(path, file.length());
        for (byte[] line : lines) {
            file.write(line);
        }
        file.sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /**
     * Returns whether the file goes on past its committed length, for more than so many requests.
     *
     * @param requests or -1, to ask whether it goes on at all
     */
    public static boolean hasSurplus(Path path, Mark committed, long requests) throws IOException {
        requireCommitted(path, committed);
        boolean longer = Files.exists(path) && Files.size(path) > committed.length();
        if (!longer || requests < 0) {
            return longer;
        }
        try (FileChannel channel = FileChannel.open(path);
                BufferedReader surplus =
                        new BufferedReader(Channels.newReader(channel.position(committed.length()), ISO_8859_1))) {
            // The hops of a redirect are written with the request that ends it.
            return surplus.lines()
                    .filter(line -> !line.contains("\"location\":"))
                    .skip(requests)
                    .findAny()
                    .isPresent();
        }
    }

    private static void requireCommitted(Path path, Mark committed) throws IOException {
        if (committed.length() == 0) {
            return;
        }
        FileAlteredException.requireLength(path, committed.length());
        byte[] last = new byte[(int) committed.lastLineLength()];
        try (RandomAccessFile in = new RandomAccessFile(path.toFile(), "r")) {
            in.seek(committed.length() - last.length);
            in.readFully(last);
        }
        if (crcOf(last) != committed.lastLineCrc()) {
            throw new FileAlteredException(path, "was edited: the last line that the crawl wrote is not where it was");
        }
    }

    public static long crcOf(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return crc.getValue();
    }
}
