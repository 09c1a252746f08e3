package dev.bloomcrawl.model;

/**
 * A crawl's counts at one moment, over all its runs. Programs do not implement this interface, as it may gain methods.
 */
public interface Statistics {
    /** Returns the number of URLs that are done, each with a line in {@code pages.jsonl}. */
    long pages();

    /** Returns the number of URLs that wait or are in flight. After a run, zero means that the crawl is complete. */
    long queued();

    /** Returns how many of the pages have a {@link FetchError}. */
    long errors();

    /** Returns how many links led to a URL that was known already. */
    long duplicates();

    /** Returns the sum of the bodies' decoded lengths. */
    long bytes();
}
