package dev.bloomcrawl.frontier;

import dev.bloomcrawl.store.QueuedUrl;

/** A queue's entry while it is in memory. Guarded by the frontier's lock. */
final class Job {
    QueuedUrl entry;

    /** Lines that it holds in the page budget. */
    int reserved;

    /** Its last request died on a kept-alive connection, so the next one takes a new connection. */
    boolean wentStale;

    Job(QueuedUrl entry) {
        this.entry = entry;
    }
}
