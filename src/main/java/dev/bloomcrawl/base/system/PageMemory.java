package dev.bloomcrawl.base.system;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * The one budget for all that pages grow into: decoder windows, loaded bodies, trees, links and extracted text.
 * Thread-safe.
 *
 * <p>Pages draw on a shared pool. A page that the pool cannot serve waits, either for room in the pool or for the
 * <em>large turn</em>. One page at a time has that turn, and it has memory of its own up to the limit for a page. It
 * never waits for more, so pages that wait while they hold memory cannot deadlock.
 */
public final class PageMemory {
    private final long largestPage;
    private final Semaphore cores = new Semaphore(Runtime.getRuntime().availableProcessors());
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition freed = lock.newCondition();
    private final AtomicLong pool;
    private final AtomicInteger waiting = new AtomicInteger();
    /** Guarded by the lock. */
    private boolean largeTurnTaken;

    public PageMemory(long poolBytes, long largestPage) {
        this.pool = new AtomicLong(poolBytes);
        this.largestPage = largestPage;
    }

    /** Returns a claim that has a limit, but shares nothing and so never waits. */
    public static Claim apart(long limit) {
        return new PageMemory(0, limit).claim();
    }

    /** Returns an empty claim. A thread must not wait on one claim while it holds memory in another. */
    public Claim claim() {
        return new Claim();
    }

    private boolean takeFromPool(long bytes) {
        for (long left; (left = pool.get()) >= bytes; ) {
            if (pool.compareAndSet(left, left - bytes)) {
                return true;
            }
        }
        return false;
    }

    /** Returns true if it got the large turn, and false if it got the bytes from the pool. */
    private boolean awaitPoolOrTurn(long bytes) {
        waiting.incrementAndGet();
        lock.lock();
        try {
            while (!takeFromPool(bytes)) {
                if (!largeTurnTaken) {
                    largeTurnTaken = true;
                    return true;
                }
                freed.awaitUninterruptibly();
            }
            return false;
        } finally {
            lock.unlock();
            waiting.decrementAndGet();
        }
    }

    private void release(long poolBytes, boolean largeTurn) {
        pool.addAndGet(poolBytes);
        if (largeTurn || waiting.get() > 0) {
            lock.lock();
            try {
                largeTurnTaken &= !largeTurn;
                freed.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }

    /** The memory that one page holds. For one thread at a time. */
    public final class Claim implements AutoCloseable {
        private long held;
        private boolean hasLargeTurn;

        private Claim() {}

        /** Returns the most that a page may take. It depends on the heap alone, not on other pages or on cores. */
        public long limit() {
            return largestPage;
        }

        /**
         * Does work that keeps a core busy and much garbage alive, when a core is free. More of it at once would only give
         * the collector more to copy. The large turn waits for no core, so the others' waits for memory always end.
         */
        public <T> T onACore(Supplier<T> work) {
            if (hasLargeTurn) {
                return work.get();
            }
            cores.acquireUninterruptibly();
            try {
                return work.get();
            } finally {
                cores.release();
            }
        }

        /** Returns how much more this page may take. */
        public long room() {
            return largestPage - held;
        }

        /** Waits for more memory. Returns false at once, and takes nothing, if the page would pass its limit. */
        public boolean take(long bytes) {
            if (bytes > room()) {
                return false;
            }
            if (!hasLargeTurn && !takeFromPool(bytes) && awaitPoolOrTurn(bytes)) {
                hasLargeTurn = true;
                release(held, false);
            }
            held += bytes;
            return true;
        }

        /** Waits for more memory, or for as much of it as the limit allows, and returns how much it took. */
        public long takeUpTo(long bytes) {
            long taken = Math.min(bytes, room());
            take(taken);
            return taken;
        }

        public void giveBack(long bytes) {
            held -= bytes;
            if (!hasLargeTurn) {
                release(bytes, false);
            }
        }

        @Override
        public void close() {
            if (held > 0 || hasLargeTurn) {
                release(hasLargeTurn ? 0 : held, hasLargeTurn);
            }
            held = 0;
            hasLargeTurn = false;
        }
    }
}
