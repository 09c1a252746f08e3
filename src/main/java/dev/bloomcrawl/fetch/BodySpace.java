package dev.bloomcrawl.fetch;

import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the bytes of all bodies held at once. A download never waits for memory: what does not fit goes to a file.
 * Reading such a file back does wait, and holds no other share while it does, so nothing deadlocks.
 */
public final class BodySpace {
    static final int LARGEST_IN_MEMORY = 2 << 20;

    /** A page being parsed takes this many times its size. */
    private static final int PARSING_FACTOR = 5;

    final Path scratch;
    private final AtomicLong downloadBytes;
    private final int parsingKilobytes;
    private final Semaphore parsing;

    /** Takes shares of a heap of the given size, and spills to files in {@code scratch}. */
    public BodySpace(Path scratch, long heapBytes) {
        this.scratch = scratch;
        this.downloadBytes = new AtomicLong(Math.min(heapBytes / 16, 64 << 20));
        this.parsingKilobytes = (int) (Math.min(heapBytes / 4, 256 << 20) >> 10);
        this.parsing = new Semaphore(parsingKilobytes, true);
    }

    boolean tryTake(int bytes) {
        if (downloadBytes.addAndGet(-bytes) >= 0) {
            return true;
        }
        giveBack(bytes);
        return false;
    }

    void giveBack(int bytes) {
        downloadBytes.addAndGet(bytes);
    }

    int shareFor(long length) {
        return (int) Math.min(parsingKilobytes, length * PARSING_FACTOR / 1024 + 1);
    }

    void awaitParsing(int share) {
        parsing.acquireUninterruptibly(share);
    }

    void doneParsing(int share) {
        parsing.release(share);
    }
}
