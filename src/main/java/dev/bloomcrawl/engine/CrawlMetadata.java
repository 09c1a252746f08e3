package dev.bloomcrawl.engine;

import dev.bloomcrawl.store.MetadataKey;
import dev.bloomcrawl.store.MetadataKey.Topic;

/** The notes about a crawl as a whole. */
final class CrawlMetadata {
    /** Ties a checkpoint to its store. */
    static final MetadataKey ID = Topic.CRAWL.of("id");

    static final MetadataKey IGNORE_PARAMS = Topic.CRAWL.of("ignore_params");
    static final MetadataKey STRIPES = Topic.CRAWL.of("stripes");
    static final MetadataKey DEDUP_MODE = Topic.CRAWL.of("dedup_mode");

    /** The latest run's workers, which bound the lines that its crash can leave uncommitted. */
    static final MetadataKey THREADS = Topic.CRAWL.of("threads");

    /** The scope mode and the seeds that were last admitted in full. */
    static final MetadataKey SEEDED = Topic.CRAWL.of("seeded");

    /** The rules by which the held URLs were last judged. */
    static final MetadataKey JUDGED = Topic.CRAWL.of("judged");

    /** How the latest run ended; empty while it runs, and so after a crash. */
    static final MetadataKey ENDING = Topic.CRAWL.of("ending");

    /** The staged files of the latest commit that had any, and where they go. */
    static final MetadataKey MOVES = Topic.CRAWL.of("moves");

    /** The {@link RecrawlFilter} of the present pass, until all of it is queued. */
    static final MetadataKey SELECTION = Topic.CRAWL.of("selection");

    /** A hash of the cookies file that the stored cookies build on. */
    static final MetadataKey GIVEN_COOKIES = Topic.CRAWL.of("given_cookies");

    static final MetadataKey LAST_PROBLEM = Topic.CRAWL.of("last_problem");

    private CrawlMetadata() {}
}
