package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.config.Settings.DedupMode;
import dev.bloomcrawl.core.frontier.Clock;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.Totals.Gauge;
import dev.bloomcrawl.filter.BloomFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Takes the pending changes from a shard's commit log, and makes them durable as one commit. Any thread may call it.
 */
public final class Committer {
    private final Shard shard;
    private final CommitTarget target;
    private final boolean believesFilter;
    private final Clock clock;
    private final long runStart;
    private final long earlierRunsMillis;
    private final ReentrantLock lock = new ReentrantLock(true);
    private long gaugedAt = -1;

    /** The run has ended, so no more seeds may be added. Guarded by the lock. */
    private boolean over;

    public Committer(Shard shard, CommitTarget target, DedupMode mode, Clock clock) {
        this.shard = shard;
        this.target = target;
        this.believesFilter = mode == DedupMode.BLOOM;
        this.clock = clock;
        this.runStart = clock.now();
        this.earlierRunsMillis = shard.log.totals().get(Count.CRAWL_MILLIS);
    }

    /** Commits all that was appended before the call. */
    public void commit() {
        lock.lock();
        try {
            Commit commit = shard.log.seal(this::stamp);
            if (commit != null) {
                target.write(commit);
                shard.log.written();
                target.afterWrite(commit);
            }
            shard.frontier.committed(commit);
        } catch (IOException e) {
            shard.log.close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException | Error e) {
            // A later commit would build on the one that failed.
            shard.log.close();
            throw e;
        } finally {
            lock.unlock();
        }
    }

    /** Commits, and returns whether nothing is left that this run may do. */
    public boolean commitAndCheckFinished() {
        lock.lock();
        try {
            commit();
            over = shard.frontier.isFinished();
            return over;
        } finally {
            lock.unlock();
        }
    }

    /** Runs work that adds URLs, and commits it. Returns false, and runs nothing, if the run has ended. */
    public boolean commitUnlessOver(Runnable work) {
        lock.lock();
        try {
            if (!over) {
                work.run();
                commit();
            }
            return !over;
        } finally {
            lock.unlock();
        }
    }

    /** Commits, and closes the outputs' open files. */
    public void finishOutputs() throws IOException {
        lock.lock();
        try {
            over = true;
            commit();
            target.finish();
        } finally {
            lock.unlock();
        }
    }

    private void stamp(Commit commit) {
        Totals totals = commit.totals();
        target.stamp(commit);
        long runMillis = (clock.now() - runStart) / 1_000_000;
        totals.set(Count.RUN_MILLIS, runMillis);
        totals.set(Count.CRAWL_MILLIS, earlierRunsMillis + runMillis);
        gauge(totals, commit.admissions());
    }

    /** Measuring the filter's fill is slow, so it is done only when the admissions have grown by 1%. */
    private void gauge(Totals totals, int admissions) {
        long admitted = totals.get(Count.ADMITTED);
        double rateBefore = totals.get(Gauge.FILTER_RATE);
        if (gaugedAt < 0 || admitted - gaugedAt > gaugedAt / 100) {
            BloomFilter filter = shard.seen.filter();
            gaugedAt = admitted;
            totals.set(Gauge.FILTER_FILL, filter.fill());
            totals.set(Gauge.FILTER_RATE, filter.presentRate());
            totals.set(Count.FILTER_BYTES, filter.bytes());
        }
        if (believesFilter) {
            // For each new URL that got in, rate / (1 - rate) were taken for seen.
            double rate = (rateBefore + totals.get(Gauge.FILTER_RATE)) / 2;
            totals.set(Gauge.EXPECTED_LOST, totals.get(Gauge.EXPECTED_LOST) + admissions * rate / (1 - rate));
        }
    }
}
