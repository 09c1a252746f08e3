package dev.bloomcrawl.frontier;

import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.url.WebUrl;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One worker's turn to make one request: for a queued URL, or for the robots.txt that a queue waits on. */
public final class Lease {
    final SiteQueue site;
    final HostGate gate;
    final @Nullable Job job;
    final long leasedAt;

    /** The frontier must hear when the request goes out. */
    boolean paced;

    /** A request was at least tried, so the host's delay applies. */
    boolean asked;

    /** The host answered without complaint. */
    boolean welcomed;

    private final WebUrl url;
    private final int attempts;
    private final int redirects;
    private final boolean wentStale;

    Lease(SiteQueue site, @Nullable Job job, long leasedAt) {
        this.site = site;
        this.gate = site.nextGate;
        this.job = job;
        this.leasedAt = leasedAt;
        this.url = job == null ? site.robots.url : job.entry.url();
        this.attempts = job == null ? site.robots.failures : job.entry.attempts();
        this.redirects = job == null ? site.robots.redirects : job.entry.chain().size();
        this.wentStale = job == null ? site.robots.wentStale : job.wentStale;
    }

    public boolean isForRobots() {
        return job == null;
    }

    public QueuedUrl entry() {
        return Objects.requireNonNull(job).entry;
    }

    /** Returns the origin whose queue this turn serves. */
    public String origin() {
        return site.origin;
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
        return Objects.requireNonNull(job).reserved;
    }

    public boolean needsNewConnection() {
        return wentStale;
    }

    /** Says that the request was tried, and whether the host took it well. */
    public void asked(boolean wasWelcome) {
        asked = true;
        welcomed = wasWelcome;
    }
}
