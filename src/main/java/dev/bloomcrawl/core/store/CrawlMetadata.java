package dev.bloomcrawl.core.store;

import dev.bloomcrawl.core.store.MetadataKey.Topic;

/** The keys of the metadata that describes a crawl as a whole. */
public final class CrawlMetadata {
    /** Ties a checkpoint to its store. */
    public static final MetadataKey ID = Topic.CRAWL.of("id");

    public static final MetadataKey IGNORE_PARAMS = Topic.CRAWL.of("ignore_params");
    public static final MetadataKey STRIPES = Topic.CRAWL.of("stripes");
    public static final MetadataKey DEDUP_MODE = Topic.CRAWL.of("dedup_mode");

    /** The latest run's workers, which bound the lines that its crash can leave uncommitted. */
    public static final MetadataKey THREADS = Topic.CRAWL.of("threads");

    /** The scope mode and the seeds that were last admitted in full. */
    public static final MetadataKey SEEDED = Topic.CRAWL.of("seeded");

    /** The rules by which the held URLs were last judged. */
    public static final MetadataKey JUDGED = Topic.CRAWL.of("judged");

    /** The patterns of {@code scope.first} by which the queues are ordered. */
    public static final MetadataKey ORDERED = Topic.CRAWL.of("ordered");

    /** How the latest run ended; empty while it runs, and so after a crash. */
    public static final MetadataKey ENDING = Topic.CRAWL.of("ending");

    /** The staged files of the latest commit that had any, and where they go. */
    public static final MetadataKey MOVES = Topic.CRAWL.of("moves");

    /** The {@link RecrawlFilter} of the present pass, until all of it is queued. */
    public static final MetadataKey SELECTION = Topic.CRAWL.of("selection");

    /** A hash of the cookies file that the stored cookies build on. */
    public static final MetadataKey GIVEN_COOKIES = Topic.CRAWL.of("given_cookies");

    /** Which callbacks a Java program gave the latest run. */
    public static final MetadataKey CALLBACKS = Topic.CRAWL.of("callbacks");

    public static final MetadataKey LAST_PROBLEM = Topic.CRAWL.of("last_problem");

    /** Not empty while a learned rule has been dropped or a URL vouched for, and the held URLs have not been judged again. */
    public static final MetadataKey RELEASE_DUE = Topic.CRAWL.of("release_due");

    /** The latest family of pages whose sample gained from the browser, until its earlier pages have been queued again. */
    public static final MetadataKey RENDER_REVISITS_DUE = Topic.CRAWL.of("render_revisits_due");

    /** "true" until a pass of {@code recrawl --offline} is over. */
    public static final MetadataKey OFFLINE = Topic.CRAWL.of("offline");

    /** The next stage of a pass of {@code recrawl --quick}, and its filter. Empty once it has decided on every URL. */
    public static final MetadataKey QUICK = Topic.CRAWL.of("quick");

    private CrawlMetadata() {}
}
