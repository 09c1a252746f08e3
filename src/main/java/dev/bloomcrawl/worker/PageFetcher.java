package dev.bloomcrawl.worker;

import org.jspecify.annotations.Nullable;

/** A way to get a page. To add one, wrap the one before it in {@link WorkerContext#pageFetcher}. Thread-safe. */
interface PageFetcher {
    /** Returns the final result, which the caller closes, or null if the lease was ended so that the URL is tried later. */
    @Nullable
    PageResult fetch(PageRequest request);
}
