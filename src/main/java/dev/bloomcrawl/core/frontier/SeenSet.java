package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.config.Settings.DedupMode;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.filter.KeyBatch;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * The URLs that were admitted to the crawl. Of the threads that admit one URL, at most one succeeds, and in exact mode
 * exactly one.
 *
 * <p>A URL is in the commit log before any thread can learn that it was seen. So a page that loses the race for a link
 * is still committed no earlier than that link.
 */
public final class SeenSet {

    private final BloomFilter filter;
    private final boolean exact;
    private final CommitLog log;
    private final Store store;
    private final int mostRecent;
    /** It grows with the crawl, as a small one stays in the processor's cache. What is added while it grows may be forgotten. */
    private volatile RecentFingerprints recent;

    private final AtomicBoolean isGrowing = new AtomicBoolean();
    private final AtomicLong remembered = new AtomicLong();
    private final ReentrantLock[] stripeLocks;

    public SeenSet(BloomFilter filter, Settings.Dedup settings, CommitLog log, Store store, long cacheBytes) {
        this.filter = filter;
        this.exact = settings.mode() == DedupMode.EXACT;
        this.log = log;
        this.store = store;
        this.mostRecent = exact ? Integer.highestOneBit((int) (cacheBytes / 16)) : 0;
        this.recent = new RecentFingerprints(mostRecent >> 6);
        this.stripeLocks = new ReentrantLock[settings.stripes()];
        Arrays.setAll(stripeLocks, i -> new ReentrantLock());
    }

    public BloomFilter filter() {
        return filter;
    }

    /** Returns whether a URL was admitted or confirmed lately. That answers for most links, and costs less than the filter. */
    public boolean isRecent(Fingerprint fingerprint) {
        return exact && recent.contains(fingerprint);
    }

    /** Asks the filter about many links at once. Those answered false are surely new. */
    public void screen(KeyBatch links) {
        filter.mightContain(links);
    }

    /** Settles a "maybe" from {@link #screen}: bloom mode believes it, exact mode looks it up. */
    public boolean confirm(Fingerprint fingerprint) {
        if (!exact || recent.contains(fingerprint)) {
            return true;
        }
        boolean seen = log.isPending(fingerprint) || store.isAdmitted(fingerprint);
        if (seen) {
            remember(fingerprint);
        }
        return seen;
    }

    public boolean contains(Fingerprint fingerprint) {
        return filter.mightContainHash(fingerprint.high(), fingerprint.low()) && confirm(fingerprint);
    }

    /**
     * Admits a URL unless it was seen, and returns whether it did.
     *
     * @param queueing puts the URL in a queue, in the same commit as its admission
     */
    public boolean admit(Fingerprint fingerprint, Consumer<Commit> queueing) {
        ReentrantLock lock = stripeLocks[(int) (fingerprint.high() >>> 48) & (stripeLocks.length - 1)];
        lock.lock();
        try {
            if (contains(fingerprint)) {
                return false;
            }
            log.append(commit -> {
                commit.admit(fingerprint);
                NofollowHolds.admitted(log, commit, fingerprint);
                queueing.accept(commit);
            });
            setBits(fingerprint);
            remember(fingerprint);
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Returns an admission number up to which every URL has its bits set. */
    @SuppressWarnings("LockNotBeforeTry") // Nothing happens under the lock.
    public long settledAdmissions() {
        long number = log.totals().get(Count.ADMITTED);
        // An admission that has its number but not yet its bits still holds its stripe's lock.
        for (ReentrantLock lock : stripeLocks) {
            lock.lock();
            lock.unlock();
        }
        return number;
    }

    private void remember(Fingerprint fingerprint) {
        RecentFingerprints present = recent;
        present.add(fingerprint);
        if (present.capacity() < mostRecent
                && remembered.incrementAndGet() > present.capacity() / 4
                && isGrowing.compareAndSet(false, true)) {
            recent = recent.capacity() == present.capacity() ? present.larger() : recent;
            isGrowing.set(false);
        }
    }

    private void setBits(Fingerprint fingerprint) {
        try {
            filter.addHash(fingerprint.high(), fingerprint.low());
        } catch (OutOfMemoryError cannotGrow) {
            // The filter now lacks an admitted URL, so nothing more may be admitted or checkpointed.
            log.close();
            throw cannotGrow;
        }
    }
}
