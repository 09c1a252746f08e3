package dev.bloomcrawl.core.store;

/** The store's tables, in the order in which they are opened. */
public enum Family {
    GENERAL,
    SEEN,
    ADMISSIONS,
    QUEUE,
    VISITS
}
