package dev.bloomcrawl.core.store;

/** Why a run ended. The store keeps these by name. */
public enum StopReason {
    /** No URL is queued. */
    FINISHED,
    MAX_PAGES,
    MAX_TIME,
    /** URLs are queued, but their hosts are parked or at their limit. */
    HOSTS_BLOCKED,
    STOPPED
}
