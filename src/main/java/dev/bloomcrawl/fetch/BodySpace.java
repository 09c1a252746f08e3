package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.system.MemoryPlan;
import dev.bloomcrawl.base.system.PageMemory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Where the bodies of responses are kept. A download never waits for memory: what does not fit goes to a scratch file.
 * Reading that file back draws on {@link PageMemory}, and may wait. Thread-safe.
 */
public final class BodySpace {
    static final int LARGEST_IN_MEMORY = 2 << 20;

    /** Most pages fit in this. */
    static final int BUFFER = 64 << 10;

    final Path scratch;
    final PageMemory pages;
    private final AtomicLong downloadBytes;
    /** The latest one comes first, as it is still in the processor's cache. Guarded by itself. */
    private final Deque<byte[]> spareBuffers = new ArrayDeque<>();

    private final int mostSpareBuffers;

    public BodySpace(Path scratch, MemoryPlan memory) {
        this.scratch = scratch;
        this.mostSpareBuffers = (int) (memory.downloads() / 8 / BUFFER);
        this.downloadBytes = new AtomicLong(memory.downloads());
        this.pages = new PageMemory(memory.otherPages(), memory.largestPage());
    }

    public Path scratch() {
        return scratch;
    }

    /** Keeps a stream's bytes up to a limit, as a downloaded body is kept. The caller closes the result. */
    public Body hold(InputStream bytes, int limit) throws IOException {
        Body body = new Body(this);
        try {
            body.fill(bytes, -1, limit);
            return body;
        } catch (IOException | RuntimeException e) {
            body.close();
            throw e;
        }
    }

    /** Returns a used buffer, or a new one. Returns null once memory is short, as an array of the exact size then serves more. */
    byte @Nullable [] takeBuffer() {
        if (downloadBytes.get() < 4L * mostSpareBuffers * BUFFER || !tryTake(BUFFER)) {
            return null;
        }
        byte[] spare;
        synchronized (spareBuffers) {
            spare = spareBuffers.poll();
        }
        return spare != null ? spare : new byte[BUFFER];
    }

    /** Takes a buffer that nothing refers to any more. */
    void keepBuffer(byte[] buffer) {
        synchronized (spareBuffers) {
            if (spareBuffers.size() < mostSpareBuffers) {
                spareBuffers.push(buffer);
            }
        }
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
}
