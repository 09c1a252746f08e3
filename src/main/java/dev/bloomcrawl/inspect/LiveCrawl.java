package dev.bloomcrawl.inspect;

import dev.bloomcrawl.crawldir.CrawlDirectory;
import dev.bloomcrawl.store.Totals;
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
