package dev.bloomcrawl.engine;

import dev.bloomcrawl.store.Note;
import dev.bloomcrawl.store.Note.Topic;

/** The notes about a crawl as a whole. */
final class Facts {
    /** Ties a checkpoint to its store. */
    static final Note ID = Topic.CRAWL.of("id");

    static final Note IGNORE_PARAMS = Topic.CRAWL.of("ignore_params");
    static final Note STRIPES = Topic.CRAWL.of("stripes");
    static final Note DEDUP_MODE = Topic.CRAWL.of("dedup_mode");

    /** The latest run's workers, which bound the lines that its crash can leave uncommitted. */
    static final Note THREADS = Topic.CRAWL.of("threads");

    /** The scope mode and the seeds that were last admitted in full. */
    static final Note SEEDED = Topic.CRAWL.of("seeded");

    /** The rules by which the held URLs were last judged. */
    static final Note JUDGED = Topic.CRAWL.of("judged");

    /** How the latest run ended; empty while it runs, and so after a crash. */
    static final Note ENDING = Topic.CRAWL.of("ending");

    /** The staged files of the latest commit that had any, and where they go. */
    static final Note MOVES = Topic.CRAWL.of("moves");

    /** The {@link Selection} of the present pass, until all of it is queued. */
    static final Note SELECTION = Topic.CRAWL.of("selection");

    /** A hash of the cookies file that the stored cookies build on. */
    static final Note GIVEN_COOKIES = Topic.CRAWL.of("given_cookies");

    static final Note LAST_PROBLEM = Topic.CRAWL.of("last_problem");

    private Facts() {}
}
