package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.system.MemoryPlan;
import dev.bloomcrawl.base.system.PageMemory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Where the bodies of responses are kept. A download never waits for memory: what does not fit goes to a scratch file.
 * Reading that file back draws on {@link PageMemory}, and may wait. Thread-safe.
 */
public final class BodySpace {
    static final int LARGEST_IN_MEMORY = 2 << 20;

    final Path scratch;
    final PageMemory pages;
    private final AtomicLong downloadBytes;

    public BodySpace(Path scratch, MemoryPlan memory) {
        this.scratch = scratch;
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
