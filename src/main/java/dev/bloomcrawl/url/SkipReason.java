package dev.bloomcrawl.url;

/** The rule that kept a URL out of the crawl. The store keeps these by name. */
public enum SkipReason {
    SCOPE,
    NOT_INCLUDED,
    EXCLUDED,
    TRAP,
    TOO_LONG,
    DEPTH,
    ROBOTS
}
