package dev.bloomcrawl.model;

/** A URL that a pass found new, changed or gone. Programs do not implement this interface, as it may gain methods. */
public interface PageChange {
    /** Returns the URL as it was requested. */
    String url();

    /** Returns what became of it. It is never {@link Change#SAME}. */
    Change change();

    /** Returns a unified diff of its Markdown, text or fields. It is empty if the crawl keeps none of those. */
    String diff();
}
