package dev.bloomcrawl.lists;

/** What can be asked of lists. Each line of an answer is given once. */
public enum ListQuery {
    /** The lines that are in any of them. */
    UNIQUE,
    /** The lines that stand exactly once in all of them together. */
    ONCE,
    /** The lines that are in every one of them. */
    COMMON
}
