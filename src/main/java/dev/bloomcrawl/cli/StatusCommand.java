package dev.bloomcrawl.cli;

import dev.bloomcrawl.engine.CrawlDirectory;
import dev.bloomcrawl.engine.CrawlStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show how far a crawl is, running or not.")
final class StatusCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "The crawl's directory.")
    Path root = Path.of("");

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    StatusCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        CrawlDirectory directory = new CrawlDirectory(root);
        CrawlStatus status = CrawlStatus.read(directory);
        StandardOutput.printAll(json ? List.of(StatusJson.of(status)) : new Summary(status, directory).lines());
        return 0;
    }
}
