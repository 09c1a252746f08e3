package dev.bloomcrawl.store;

import dev.bloomcrawl.store.Totals.Count;

/**
 * A way in which a URL's content falls short. It is kept with the URL, so that a pass which gets a 304 for it, or does
 * not ask for it, still counts it. The store keeps these by ordinal.
 */
public enum Gap {
    /** A limit or a failure cut it short. */
    TRUNCATED(Count.TRUNCATED),
    /** Scripts build its content, and the crawl does not render. */
    SHELL(Count.SHELLS),
    /** It was rendered, and some of its requests were refused or failed. */
    FAILED_REQUESTS(Count.PAGES_WITH_MISSES),
    /** It is a PDF without text, such as a scan. */
    NO_TEXT(Count.WITHOUT_TEXT),
    /** Its latest answer was an error or a refusal, so its content is from an earlier pass. */
    STALE(Count.STALE);

    public final Count count;

    Gap(Count count) {
        this.count = count;
    }
}
