package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import java.io.Closeable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A worker's permission to make one request. The worker records the outcome in it, and then ends it by calling exactly
 * one of the {@link Frontier}'s methods for that.
 */
public final class Lease extends Permit {
    /** What the request is for. */
    public enum Purpose {
        QUEUED_URL,
        /** The robots.txt that a queue waits on. */
        ROBOTS,
        /** A URL that answered before, asked for again only to learn whether its origin is up. */
        PROBE
    }

    final OriginQueue queue;

    /** Null for a probe. */
    final @Nullable Task task;

    /** Leases are numbered from one, in the order in which they are given. */
    final long number;

    /** The origin is down or may be, and makes no other request until this one ends. */
    final boolean testsHealth;

    Evidence evidence = Evidence.NONE;
    String outcome = "";

    private final WebUrl url;
    private final int attempts;
    private final int redirects;
    private final boolean wentStale;
    private final boolean goodPageIsSaved;
    private final boolean refreshesRobots;
    private final @Nullable Closeable confirmedFailure;

    Lease(OriginQueue queue, @Nullable Task task, long number, long leasedAt) {
        super(queue.nextHost, leasedAt);
        this.queue = queue;
        this.task = task;
        this.number = number;

        this.testsHealth = task == null || queue.health.isDown();
        this.goodPageIsSaved = queue.health.goodPageIsSaved;
        this.refreshesRobots = task == queue.robots && queue.robots.isKnown();
        this.wentStale = task == null || task.wentStale;
        this.confirmedFailure = task == null ? null : queue.health.takePendingFailure(task);
        if (task instanceof UrlTask job) {
            url = job.entry.url();
            attempts = job.entry.attempts();
            redirects = job.entry.chain().size();
        } else {
            url = task == null ? queue.probeUrl() : queue.robots.url;
            attempts = queue.robots.failures;
            redirects = queue.robots.redirects;
        }
    }

    public Purpose purpose() {
        return task == null ? Purpose.PROBE : task instanceof UrlTask ? Purpose.QUEUED_URL : Purpose.ROBOTS;
    }

    public QueuedUrl entry() {
        return job().entry;
    }

    /** Returns the origin whose queue it serves. */
    public String origin() {
        return queue.origin;
    }

    public WebUrl url() {
        return url;
    }

    /** Returns the number of earlier requests that failed. */
    public int attempts() {
        return attempts;
    }

    public int redirects() {
        return redirects;
    }

    /** Returns how many lines the page limits allow this entry. */
    public int linesGranted() {
        return job().reserved;
    }

    /** Returns whether it asks anew for a robots.txt whose rules are known. */
    public boolean refreshesRobots() {
        return refreshesRobots;
    }

    public boolean needsNewConnection() {
        return wentStale;
    }

    /** Returns whether {@link Frontier#enterServer} must be called before the request. */
    public boolean needsAddress() {
        return server == null;
    }

    /** Returns whether this run has stored a good page of the origin, for later runs to probe. */
    public boolean goodPageIsSaved() {
        return goodPageIsSaved;
    }

    /**
     * Returns the earlier failure once an outage is ruled out, or null. The caller uses it instead of sending a request,
     * and closes it.
     */
    public @Nullable Closeable confirmedFailure() {
        return confirmedFailure;
    }

    /** Says what the request showed. The outcome is a few words for the user. */
    public void showed(Evidence shown, String words) {
        evidence = shown;
        outcome = words;
    }

    UrlTask job() {
        return (UrlTask) Objects.requireNonNull(task);
    }
}
