package dev.bloomcrawl.model;

import java.util.List;

/** A piece of a page's Markdown, for a search index. Programs do not implement this interface, as it may gain methods. */
public interface Chunk {
    /** Returns a name that stays while its page's URL and its own Markdown do. */
    String id();

    /** Returns its page's URL, with the anchor of the nearest heading that has one. */
    String url();

    /** Returns its page's title. */
    String title();

    /** Returns the headings above it, the outermost first. */
    List<String> headings();

    /** Returns its text. */
    String markdown();
}
