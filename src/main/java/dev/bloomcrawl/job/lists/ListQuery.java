package dev.bloomcrawl.job.lists;

/** The questions that the {@code list} command can ask. An answer gives each line once. */
public enum ListQuery {
    /** The lines that are in any of them. */
    UNIQUE,
    /** The lines that stand exactly once in all of them together. */
    ONCE,
    /** The lines that are in every one of them. */
    COMMON
}
