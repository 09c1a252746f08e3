package dev.bloomcrawl.cli;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.output.monitor.Monitor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a crawl for a user at a terminal: the log, progress, signals, the summary and the exit status. */
final class ForegroundRun {
    private ForegroundRun() {}

    /** Opens, runs and closes a crawl that exists, and returns the exit status. */
    static int run(Supplier<OpenCrawl> opener, Terminal terminal) {
        return run(opener, "Stopped before the first request. Nothing is lost; run the same command again.", terminal);
    }

    /** The same for any crawl. {@code ifStoppedEarly} tells the user what a signal during opening leaves. */
    static int run(Supplier<OpenCrawl> opener, String ifStoppedEarly, Terminal terminal) {
        Signals signals = Signals.handle(terminal, ifStoppedEarly);
        OpenCrawl open = opener.get();
        CrawlStatus status = runAndClose(open, signals, terminal);
        CrawlDirectory directory = open.crawl().directory();
        return conclude(status, new Summary(status, directory), directory, signals, terminal);
    }

    /** Runs a crawl that is only a step of a command, so it has no summary. Returns zero unless a signal stopped it. */
    static int runQuietly(Supplier<OpenCrawl> opener, Terminal terminal) {
        Signals signals = Signals.handle(terminal, "Stopped before the first request.");
        runAndClose(opener.get(), signals, terminal);
        return signals.exitStatus();
    }

    private static CrawlStatus runAndClose(OpenCrawl open, Signals signals, Terminal terminal) {
        Crawl crawl = open.crawl();
        try (open;
                Ticker ignored = Progress.show(terminal, crawl::totals)) {
            signals.stopBy(crawl::stop);
            Logging.toFile(crawl.directory().log());
            Monitor monitor = open.monitor();
            if (monitor != null) {
                terminal.line("Watch it at " + monitor.address());
            }
            return crawl.run();
        }
    }

    /** Prints the summary, and returns the exit status. */
    static int conclude(
            CrawlStatus status,
            Summary summary,
            @Nullable CrawlDirectory directory,
            Signals signals,
            Terminal terminal) {
        summary.lines().forEach(terminal::line);
        if (status.stopReason() == StopReason.STOPPED) {
            return signals.exitStatus();
        }
        if (NoPage.isFailure(status)) {
            terminal.line("bloomcrawl: no page was fetched: " + NoPage.cause(status, directory));
            if (directory != null && status.endedWithoutAPage()) {
                terminal.line("If the command was wrong, correct it and run it again; it can use the same directory.");
            }
            return Main.FAILED;
        }
        return 0;
    }
}
