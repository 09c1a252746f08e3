package dev.bloomcrawl.base.system;

/**
 * Divides the heap that the Bloom filter leaves. Every budget of a crawl is listed here, so that their sum can be
 * seen. They add up to under 80%; the rest is for garbage, code and the filter's growth.
 *
 * @param free the bytes of heap that the filter does not take
 * @param shards how many shards may run in this process; each has caches of its own
 */
public record MemoryPlan(long free, int shards) {
    private static final long MB = 1 << 20;

    public static MemoryPlan ofThisHeap(long filterBytes, int shards) {
        long heap = Runtime.getRuntime().maxMemory();
        return new MemoryPlan(Math.max(heap / 5, heap - filterBytes), shards);
    }

    /** Returns the most that one page may take while it is decoded, parsed and turned into a line. */
    public long largestPage() {
        return percent(42);
    }

    /** Returns what all other pages share at that time. */
    public long otherPages() {
        return Math.min(256 * MB, percent(10));
    }

    /** Returns the memory for bodies that are being downloaded. What does not fit goes to disk. */
    public long downloads() {
        return Math.min(64 * MB, percent(5));
    }

    public long recentFingerprints() {
        return Math.min(32 * MB, percent(8)) / shards;
    }

    public long robotsCache() {
        return Math.min(64 * MB, percent(4)) / shards;
    }

    public long queueBuffers() {
        return Math.min(16 * MB, percent(5) / shards);
    }

    public long commitLog() {
        return Math.min(8 * MB, percent(4) / shards);
    }

    public long cookieCache() {
        return Math.min(4 * MB, percent(1) / shards);
    }

    /** Returns the size of each of the two things that the learner keeps in memory. */
    public long learnerCache() {
        return Math.min(4 * MB, percent(1) / shards);
    }

    private long percent(int share) {
        return free / 100 * share;
    }
}
