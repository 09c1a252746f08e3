package dev.bloomcrawl.base.disk;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * The file operations that make outputs durable. They are all here so that a test can override them, and crash or fail
 * before each one.
 */
public class Disk {
    /** Ends the name of a file that is being written to replace another. */
    public static final String DRAFT_SUFFIX = ".bloomcrawl.tmp";

    public FileChannel open(Path file) throws IOException {
        return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    public void write(Path file, FileChannel channel, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    public void truncate(Path file, FileChannel channel, long length) throws IOException {
        channel.truncate(length);
    }

    public void sync(Path file, FileChannel channel) throws IOException {
        channel.force(false);
    }

    public void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Makes the directory's new and renamed entries durable. */
    public void syncDirectory(Path directory) throws IOException {
        // Windows cannot open a directory, and journals its entries by itself.
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }

    /** Writes a file's new content. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Replaces a file so that, after any crash, it is either as it was or whole. */
    public final void replace(Path file, Content content) throws IOException {
        // The folder may be the user's, so the draft has a name that no other program would choose.
        Path draft = file.resolveSibling(file.getFileName() + DRAFT_SUFFIX);
        try {
            try (DurableFile out = new DurableFile(this, draft, 0)) {
                keepPermissions(file, draft);
                content.writeTo(out);
                out.sync();
            }
            rename(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
        syncDirectory(file.toAbsolutePath().resolve("..").normalize());
    }

    private static void keepPermissions(Path file, Path draft) throws IOException {
        if (Files.exists(file)
                && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
        }
    }
}
