package dev.bloomcrawl.model;

import java.util.List;

/** A section of a page that matches a query. Programs do not implement this interface, as it may gain methods. */
public interface SearchHit {
    /** Returns its page's URL, with the anchor of the nearest heading that has one. */
    String url();

    /** Returns its page's title. */
    String title();

    /** Returns the headings above it, the outermost first. */
    List<String> headings();

    /** Returns the part of its text that matches best, on one line. */
    String snippet();
}
