package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Browsers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** For the slow tests that crawl with a real browser. */
@Tag("slow")
abstract class BrowserTestBase extends CrawlTestBase {
    static final String AUTO = "render.mode=auto";
    static final String TEXT = "output.text=true";
    /** Enough text that a page with it is no shell. */
    static final String WORDS = "The tide comes in twice a day. ".repeat(10).strip();

    @BeforeAll
    static void needsABrowser() {
        Browsers.assumeOne();
    }
}
