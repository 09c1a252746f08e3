package dev.bloomcrawl.cli;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells whether a run failed for want of any page, and why. */
final class NoPage {
    private NoPage() {}

    /** A later pass, or a run that met a limit, fails only if nothing answered at all. */
    static boolean isFailure(CrawlStatus status) {
        Totals totals = status.totals();
        boolean nothingWasDue = totals.get(Count.RECRAWLS) > 0 && totals.get(Count.PAGES) == 0 && totals.queued() == 0;
        return status.endedWithoutAPage() || (totals.get(Count.RESPONSES) == 0 && !nothingWasDue);
    }

    /** Takes null for a crawl whose lines are not on this machine. */
    static String cause(CrawlStatus status, @Nullable CrawlDirectory directory) {
        Totals totals = status.totals();
        if (status.parked().count() > 0) {
            Map.Entry<String, String> first =
                    status.parked().causes().entrySet().iterator().next();
            return first.getKey() + ": " + first.getValue();
        }
        String skipped = Summary.skipped(totals);
        if (totals.get(Count.PAGES) > 0 && directory != null) {
            long lastLine = totals.get(Count.OUTPUT_LENGTH) - totals.get(Count.LAST_LINE_LENGTH);
            PageRecord page = PageCodec.at(directory.pages(), lastLine, PageCodec.Detail.WITHOUT_CONTENT);
            return page.location() != null && page.error() == null
                    ? page.url() + " redirects to " + page.location()
                            + (skipped.isEmpty() ? "" : "; kept out: " + skipped)
                    : page.url() + ": " + page.outcome();
        }
        if (status.lastProblem() != null) {
            return status.lastProblem();
        }
        if (totals.get(Count.PAGES) > 0) {
            return "each answer was an error or a redirect";
        }
        if (!skipped.isEmpty()) {
            return "every URL was kept out: " + skipped;
        }
        return status.stopReason() == StopReason.MAX_TIME
                ? "limits.max_time ran out first"
                : "the sitemaps list no page";
    }
}
