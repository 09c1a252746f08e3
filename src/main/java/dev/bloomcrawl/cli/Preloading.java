package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.text.Timestamps;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.fetch.RobotsRules;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageRecord;

/** Loads the libraries that every crawl needs on a second core, while the first reads the settings and opens the store. */
final class Preloading {
    private Preloading() {}

    static void start() {
        Thread thread = new Thread(Preloading::load, "bloomcrawl-preloading");
        thread.setDaemon(true);
        thread.start();
    }

    /** None of this touches the disk or the network, and each result is thrown away. */
    private static void load() {
        Fetcher.preload();
        WebUrl url = WebUrl.restore("http://example.invalid/");
        Fingerprint.of(url.toString());
        new RobotsRules(url.origin(), "User-agent: *\nDisallow: /a\n", "a").allows(url);
        PageCodec.toLine(PageRecord.NONE.with(Field.URL, url.toString()).with(Field.FETCHED_AT, Timestamps.of(0)));
    }
}
