package dev.bloomcrawl.job.engine;

/** Lets the tests of other packages reach into an open crawl. */
public final class Engines {
    private Engines() {}

    public static ShardEngine of(Crawl crawl) {
        return crawl.run.engine;
    }
}
