package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.config.Settings;

/**
 * The order in which an origin's URLs are asked for, the lowest number first. The numbers below these are for the patterns of
 * {@code scope.first}. They are part of a queue's keys.
 */
public final class Priority {
    /** A plain link, or a URL of a family that gives pages. */
    public static final int USUAL = Settings.Scope.MOST_FIRST;

    /** A download, or a URL with a query whose family is not known yet. */
    public static final int UNTRIED = USUAL + 1;

    /** A link that its page marks as of little worth, or another view of that page. */
    public static final int DOUBTFUL = USUAL + 2;

    /** A URL of a family whose latest samples gave no page. */
    public static final int LAST = USUAL + 3;

    static final int BITS = 6;

    private Priority() {}

    /** Joins a level and a priority into one number that sorts by both. */
    public static int rank(int level, int priority) {
        return Math.min(level, QueuedUrl.MAX_LEVEL) << BITS | priority;
    }
}
