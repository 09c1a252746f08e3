package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.feature.report.Report;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        description = {"Audit a crawl: write report.html and broken-links.csv."})
final class ReportCommand extends OnCrawl {
    @Option(names = "--fail-on-broken", description = "Exit with status 1 if any link is broken, or the site was down.")
    boolean failOnBroken;

    ReportCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        try (CrawlRecords records = CrawlRecords.open(directory(), System.getenv());
                ScratchFolder scratch = new ScratchFolder()) {
            Report report = Report.write(records, scratch.folder);
            terminal.line(Figures.count(report.urls(), "URL") + ": " + report.counts());
            if (report.coverage().isDown()) {
                terminal.warning("a host of the site is parked, so its pages were not checked; carry on with "
                        + Shell.command("resume", root));
            }
            long queued = report.coverage().unfinished();
            if (queued > 0) {
                terminal.warning("the crawl is not complete, with " + Figures.count(queued, "URL") + " still queued");
            }
            terminal.line("Wrote " + report.page() + " and " + report.csv() + ", which has "
                    + Figures.count(report.rows(), "broken link") + " to " + Figures.count(report.targets(), "target"));
            return failOnBroken && (report.rows() > 0 || report.coverage().isDown()) ? Main.FAILED : 0;
        }
    }
}
