package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.config.Settings;

/**
 * Keeps the page limits exact. A URL reserves its lines before its first request, and keeps them through its retries.
 * So no page is fetched that could not be recorded. Guarded by the frontier's lock.
 */
final class PageBudget {
    private final Settings.Limits limits;
    private long used;

    PageBudget(Settings.Limits limits, long written) {
        this.limits = limits;
        this.used = written;
    }

    boolean isSpent() {
        return used >= limits.maxPages();
    }

    boolean isSpent(HostPoliteness host) {
        return host.pages >= limits.maxPagesPerHost();
    }

    boolean fits(HostPoliteness host, UrlTask job) {
        // Even a sitemap, which gets no line, is not worth starting when no page can follow.
        return job.reserved > 0 || room(host) > 0;
    }

    long room(HostPoliteness host) {
        return Math.max(0, Math.min(limits.maxPages() - used, limits.maxPagesPerHost() - host.pages));
    }

    /** Reserves as many of a job's lines as fit. */
    void grant(HostPoliteness host, UrlTask job) {
        reserve(
                host,
                job,
                job.reserved + (int) Math.min(room(host), Math.max(0, job.entry.linesOwed() - job.reserved)));
    }

    /** Sets how many lines a job has reserved. Returns whether it freed some that a blocked job may be waiting for. */
    boolean reserve(HostPoliteness host, UrlTask job, int lines) {
        int more = lines - job.reserved;
        boolean wasSpent = room(host) == 0;
        used += more;
        host.pages += more;
        job.reserved = lines;
        return more < 0 && wasSpent;
    }
}
