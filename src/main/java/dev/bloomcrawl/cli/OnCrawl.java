package dev.bloomcrawl.cli;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command on a crawl that exists. */
abstract class OnCrawl extends Subcommand {
    @Parameters(index = "0", paramLabel = "DIR", description = "The crawl's directory.")
    Path root = Path.of("");

    OnCrawl(Terminal terminal) {
        super(terminal);
    }

    CrawlDirectory directory() {
        return new CrawlDirectory(root);
    }
}
