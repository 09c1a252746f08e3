package dev.bloomcrawl.model;

/** A program's callback for pages. Several threads call it at once. */
@FunctionalInterface
public interface PageHandler {
    /**
     * Takes a page, which counts as done only after this has returned.
     *
     * @throws Exception to end the crawl; the page is fetched again when the crawl is resumed
     */
    void handle(Page page) throws Exception;
}
