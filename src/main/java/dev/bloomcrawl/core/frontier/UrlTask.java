package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.core.store.QueuedUrl;

/** A queued URL while it is in memory. Guarded by the frontier's lock. */
final class UrlTask extends Task {
    QueuedUrl entry;

    /** Lines that it holds in the page budget. */
    int reserved;

    /** The number of its latest lease that failed, or zero if there was none since it was read from the store. */
    long lastFailedLease;

    UrlTask(QueuedUrl entry) {
        this.entry = entry;
    }
}
