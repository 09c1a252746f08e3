package dev.bloomcrawl.core.crawldir;

import dev.bloomcrawl.model.ConfigException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Keeps a second writer out of a crawl directory. The system releases it however the process ends. */
public final class WriterLock implements Closeable {
    /** Closing any channel to a file drops the process's lock on it, so one that is held here is not opened again. */
    private static final Set<Path> HELD_HERE = new HashSet<>();

    private static final int TRIES = 10;

    private final Path file;
    private final FileChannel channel;

    private WriterLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    public static synchronized WriterLock take(CrawlDirectory directory) throws IOException {
        Path file = keyOf(directory);
        if (!HELD_HERE.contains(file)) {
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            // The status command holds it for a moment.
            for (int i = 0; i < TRIES; i++) {
                if (channel.tryLock() != null) {
                    HELD_HERE.add(file);
                    return new WriterLock(file, channel);
                }
                LockSupport.parkNanos(20_000_000);
            }
            channel.close();
        }
        throw inUse(directory);
    }

    public static ConfigException inUse(CrawlDirectory directory) {
        return new ConfigException(
                directory.root() + " is in use by another bloomcrawl; wait for it, stop it, or use another directory");
    }

    public static synchronized boolean isTaken(CrawlDirectory directory) throws IOException {
        Path file = keyOf(directory);
        if (HELD_HERE.contains(file) || Files.notExists(file)) {
            return HELD_HERE.contains(file);
        }
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (WriterLock.class) {
            channel.close();
            HELD_HERE.remove(file);
        }
    }

    private static Path keyOf(CrawlDirectory directory) throws IOException {
        return directory.state().toRealPath().resolve(directory.lock().getFileName());
    }
}
