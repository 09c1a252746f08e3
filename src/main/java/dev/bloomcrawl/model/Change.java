package dev.bloomcrawl.model;

import java.util.Locale;

/** How a URL's answer compares with the one before it. */
public enum Change {
    /** The URL had no earlier answer. Every page of a first pass is new. */
    NEW,
    /** Its content, its status or the target of its redirect is another. */
    CHANGED,
    /** Nothing that the crawl keeps of it has changed. */
    SAME,
    /** It now gives 404 or 410. */
    GONE;

    /** Returns the name that {@code pages.jsonl} uses. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
