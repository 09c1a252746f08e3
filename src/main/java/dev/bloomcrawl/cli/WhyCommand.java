package dev.bloomcrawl.cli;

import dev.bloomcrawl.job.engine.UrlExplanation;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = {"Say what became of a URL: fetched, queued, or kept out and why."})
final class WhyCommand extends OnCrawl {
    @Parameters(index = "1", paramLabel = "URL", description = "Any URL.")
    String url = "";

    WhyCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        try (CrawlRecords records = CrawlRecords.open(directory(), System.getenv())) {
            StandardOutput.printAll(UrlExplanation.of(records, url));
        }
        return 0;
    }
}
