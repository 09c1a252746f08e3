package dev.bloomcrawl.model;

/** A URL that the crawl has found and would queue. Programs do not implement this interface, as it may gain methods. */
public interface Link {
    /** Returns the absolute URL, without a fragment. */
    String url();

    /** Returns the URL of the page, redirect or sitemap that leads to it. */
    String referrer();

    /** Returns the depth that its page would have. */
    int depth();
}
