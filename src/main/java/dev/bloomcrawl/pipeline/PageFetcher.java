package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.core.frontier.Lease;

/** A way to get a page. Each one but the first wraps another. Thread-safe. */
public interface PageFetcher {
    /** Returns the final answer, which the caller closes, or how the lease ends without one. */
    Next<Visit> fetch(PageRequest request);

    /** Finds out whether a lease's origin is up. */
    Outcome probe(Lease lease);
}
