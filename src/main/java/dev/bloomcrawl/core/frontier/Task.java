package dev.bloomcrawl.core.frontier;

import java.io.Closeable;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Something that an origin has to ask for: a queued URL, or its robots.txt. Guarded by the frontier's lock. */
abstract class Task {
    /** Its last request died on a kept-alive connection, so the next one takes a new connection. */
    boolean wentStale;

    /** The result of its last try, which failed. It is kept until it is known whether an outage caused it. */
    @Nullable
    Closeable pendingFailure;

    /** The number of the latest lease at the time of that failure, or zero once the failure is confirmed. */
    long failedAfterLease;

    /** How often its failures were forgiven, because an outage followed them. */
    int timesForgiven;

    boolean awaitsVerdict() {
        return failedAfterLease > 0;
    }

    void dropPendingFailure() {
        IOUtils.closeQuietly(pendingFailure);
        pendingFailure = null;
        failedAfterLease = 0;
    }
}
