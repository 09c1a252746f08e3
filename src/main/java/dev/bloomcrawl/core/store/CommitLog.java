package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.url.Fingerprint;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An in-memory list of the changes that are not durable yet, in the order in which they were made. Each commit takes them from the front,
 * so no change becomes durable before an earlier one. In particular, a page is never done before its links are queued.
 *
 * <p>Any thread appends. The committer calls {@link #seal} and then {@link #written}, in turn.
 */
public final class CommitLog {
    /** The most finished requests that a crash can cause to be made again. */
    public static final int MAX_BACKLOG = 256;

    private final long maxWeight;

    private final Store store;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition due = lock.newCondition();

    private Commit open;
    private @Nullable Commit sealed;

    /** Complete when the open and the sealed commit are written. Their waiters wake without taking the lock. */
    private CompletableFuture<@Nullable Void> openWritten = new CompletableFuture<>();

    private CompletableFuture<@Nullable Void> sealedWritten = CompletableFuture.completedFuture(null);
    private boolean changed;
    private boolean hurried;
    private boolean closed;
    private final AtomicLong openNumber = new AtomicLong(1);

    /** Workers wait while the changes take more than {@code maxWeight} bytes. */
    public CommitLog(Store store, long maxWeight) {
        this.maxWeight = maxWeight;
        this.store = store;
        this.open = new Commit(store.totals());
    }

    /** Appends a change, all of it to one commit. It runs under the log's lock, so it must be quick. */
    public void append(Consumer<Commit> change) {
        lock.lock();
        try {
            if (closed) {
                throw new CancellationException("the crawl has ended");
            }
            try {
                change.accept(open);
            } catch (RuntimeException | Error e) {
                // Half a change must never be committed.
                close();
                throw e;
            }
            changed = true;
            if (!hurried && isWorthCommitting()) {
                hurry();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Appends the end of a request, which counts as in flight until this returns. */
    public void appendAndAwaitRoom(Consumer<Commit> change) {
        append(change);
        awaitRoom();
    }

    /** Waits until what was appended so far is committed, or lies within the backlog. */
    public void awaitRoom() {
        CompletableFuture<@Nullable Void> room;
        lock.lock();
        try {
            if (!overflows(sealed)) {
                return;
            }
            room = overflows(null) ? openWritten : sealedWritten;
        } finally {
            lock.unlock();
        }
        room.join();
    }

    /** Returns whether a URL is admitted but perhaps not in the store. Ask this first, and the store second. */
    public boolean isPending(Fingerprint fingerprint) {
        lock.lock();
        try {
            return open.admits(fingerprint) || (sealed != null && sealed.admits(fingerprint));
        } finally {
            lock.unlock();
        }
    }

    /** Returns the latest value of a metadata key, committed or not. */
    public @Nullable String metadata(MetadataKey key) {
        String pending = pending(commit -> commit.metadata(key));
        return pending != null ? pending : store.metadata(key);
    }

    /** Returns what is remembered of a URL's latest line, committed or not, or null if it has none. */
    public @Nullable FetchHistory history(Fingerprint fingerprint) {
        FetchHistory pending = pending(commit -> commit.history(fingerprint));
        return pending != null ? pending : store.history(fingerprint);
    }

    private <T> @Nullable T pending(Function<Commit, @Nullable T> lookUp) {
        lock.lock();
        try {
            T latest = lookUp.apply(open);
            return latest == null && sealed != null ? lookUp.apply(sealed) : latest;
        } finally {
            lock.unlock();
        }
    }

    public void put(MetadataKey key, String text) {
        append(commit -> commit.put(key, text));
    }

    /** Returns the counters, with all that was appended so far. */
    public Totals totals() {
        lock.lock();
        try {
            return open.totals().copy();
        } finally {
            lock.unlock();
        }
    }

    /** Returns the number of a commit that will hold all that was appended so far. */
    public long openNumber() {
        return openNumber.get();
    }

    /** Returns whether everything appended has been sealed. */
    public boolean isEmpty() {
        lock.lock();
        try {
            return !changed;
        } finally {
            lock.unlock();
        }
    }

    /** Asks for a commit now, because work is waiting for one. */
    public void hurry() {
        lock.lock();
        try {
            hurried = true;
            due.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Waits until a commit is due, or for a time at most, and returns whether it is. */
    public boolean awaitDue(Duration longest) throws InterruptedException {
        lock.lock();
        try {
            for (long left = longest.toNanos(); left > 0 && !hurried && !closed; ) {
                left = due.awaitNanos(left);
            }
            return hurried || closed;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Returns the pending changes as one commit, and starts the next. Returns null if there are none.
     *
     * @param lastChange applied to that commit first
     */
    public @Nullable Commit seal(Consumer<Commit> lastChange) {
        lock.lock();
        try {
            if (closed) {
                throw new CancellationException("the crawl has ended");
            }
            hurried = false;
            openNumber.incrementAndGet();
            if (!changed) {
                return null;
            }
            lastChange.accept(open);
            Commit commit = open;
            open = new Commit(commit.totals());
            sealed = commit;
            sealedWritten = openWritten;
            openWritten = new CompletableFuture<>();
            changed = false;
            return commit;
        } finally {
            lock.unlock();
        }
    }

    /** Says that the store has the sealed commit. */
    public void written() {
        CompletableFuture<@Nullable Void> waiters;
        lock.lock();
        try {
            sealed = null;
            waiters = sealedWritten;
        } finally {
            lock.unlock();
        }
        waiters.complete(null);
    }

    /** Drops what is not committed, and refuses all further changes. */
    public void close() {
        lock.lock();
        try {
            closed = true;
            sealedWritten.cancel(false);
            openWritten.cancel(false);
            due.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** A commit is due at half of the backlog, so that workers can fill the other half while it is written. */
    public boolean isWorthCommitting() {
        lock.lock();
        try {
            return open.requests() >= MAX_BACKLOG / 2 || open.weight() >= maxWeight / 2;
        } finally {
            lock.unlock();
        }
    }

    private boolean overflows(@Nullable Commit ahead) {
        return open.requests() + (ahead == null ? 0 : ahead.requests()) > MAX_BACKLOG
                || open.weight() + (ahead == null ? 0 : ahead.weight()) > maxWeight;
    }
}
