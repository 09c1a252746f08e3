package dev.bloomcrawl.cli;

import dev.bloomcrawl.engine.Crawl;
import dev.bloomcrawl.engine.CrawlStatus;
import dev.bloomcrawl.engine.Ending;
import dev.bloomcrawl.store.Totals.Count;

/** Runs an open crawl in front of a user: log, progress, signals, summary and exit status. */
final class Runner {
    private Runner() {}

    /** Closes the crawl, and returns the exit status. */
    static int run(Crawl crawl, Terminal terminal) {
        CrawlStatus status;
        Signals signals;
        try (crawl;
                Ticker ignored = Progress.show(terminal, crawl::totals)) {
            signals = Signals.handle(terminal, crawl::stop);
            Logging.toFile(crawl.directory().log());
            status = crawl.run();
        }
        Summary summary = new Summary(status, crawl.directory());
        summary.lines().forEach(terminal::line);
        if (status.ending() == Ending.STOPPED) {
            return signals.exitStatus();
        }
        if (status.totals().get(Count.RESPONSES) == 0) {
            terminal.line("bloomcrawl: no page was fetched: " + summary.whyNothing());
            return Main.FAILED;
        }
        return 0;
    }
}
