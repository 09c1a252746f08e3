package dev.bloomcrawl.output.inspect;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Totals;
import java.util.List;

/** A read-only view of a crawl that this process has open. Any thread may use it. */
public interface LiveCrawl {
    CrawlDirectory directory();

    /** Returns the status as of the latest commit. */
    CrawlStatus status();

    /** Returns the counters, including what is not committed yet. */
    Totals totals();

    /** Says what became of a URL, in a few lines. */
    List<String> why(String url);
}
