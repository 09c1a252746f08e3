package dev.bloomcrawl.cli;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.output.monitor.StatusJson;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show how far a crawl is, running or not.")
final class StatusCommand extends OnCrawl {

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    StatusCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        CrawlDirectory directory = directory();
        CrawlStatus status = CrawlStatus.read(directory);
        StandardOutput.printAll(json ? List.of(StatusJson.of(status)) : new Summary(status, directory).details());
        return 0;
    }
}
