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
 * <em>reserve</em>. One page at a time has that, and can draw on it up to the limit for a page. It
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
    private boolean reserveTaken;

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

    /** Returns true if it got the reserve, and false if it got the bytes from the pool. */
    private boolean awaitPoolOrReserve(long bytes) {
        waiting.incrementAndGet();
        lock.lock();
        try {
            while (!takeFromPool(bytes)) {
                if (!reserveTaken) {
                    reserveTaken = true;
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

    private void release(long poolBytes, boolean reserve) {
        pool.addAndGet(poolBytes);
        if (reserve || waiting.get() > 0) {
            lock.lock();
            try {
                reserveTaken &= !reserve;
                freed.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }

    /** The memory that one page holds. For one thread at a time. */
    public final class Claim implements AutoCloseable {
        private long used;
        private boolean hasReserve;

        private Claim() {}

        /** Returns the most that a page may take. It depends on the heap alone, not on other pages or on cores. */
        public long limit() {
            return largestPage;
        }

        /**
         * Does work that keeps a core busy and much garbage alive, when a core is free. More of it at once would only give
         * the collector more to copy. The reserve waits for no core, so the others' waits for memory always end.
         */
        public <T> T onACore(Supplier<T> work) {
            if (hasReserve) {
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
            return largestPage - used;
        }

        /** Waits for more memory. Returns false at once, and takes nothing, if the page would pass its limit. */
        public boolean take(long bytes) {
            if (bytes > room()) {
                return false;
            }
            if (!hasReserve && !takeFromPool(bytes) && awaitPoolOrReserve(bytes)) {
                hasReserve = true;
                release(used, false);
            }
            used += bytes;
            return true;
        }

        /** Waits for more memory, or for as much of it as the limit allows, and returns how much it took. */
        public long takeUpTo(long bytes) {
            long taken = Math.min(bytes, room());
            take(taken);
            return taken;
        }

        public void giveBack(long bytes) {
            used -= bytes;
            if (!hasReserve) {
                release(bytes, false);
            }
        }

        @Override
        public void close() {
            if (used > 0 || hasReserve) {
                release(hasReserve ? 0 : used, hasReserve);
            }
            used = 0;
            hasReserve = false;
        }
    }
}
