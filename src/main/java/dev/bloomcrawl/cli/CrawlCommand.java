package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "crawl",
        description = "Crawl from seed URLs into a directory.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl crawl example.org --max-pages 500",
            "  bloomcrawl crawl example.org --markdown  -H 'Accept-Language: en'",
            "  bloomcrawl crawl -c crawler.yml -s seeds.txt -o audit",
            "  bloomcrawl crawl https://example.org/docs/ --set scope.mode=prefix"
        })
final class CrawlCommand extends Subcommand {
    @Parameters(paramLabel = "URL", description = "Seeds. A bare host name means https, or http on loopback.")
    List<String> urls = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Where the crawl goes (default: crawl).")
    @Nullable
    String output;

    @Option(names = "--resume", description = "Continue if DIR holds a crawl, and start one if not.")
    boolean resume;

    @Mixin
    CrawlFlags flags = new CrawlFlags();

    CrawlCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        return ForegroundRun.run(
                () -> OpenCrawl.start(
                        this::applyTo,
                        resume ? OpenCrawl.IfExists.RESUME : OpenCrawl.IfExists.REPLACE_IF_EMPTY,
                        flags.seedStream(),
                        Hooks.NONE),
                "Stopped while reading the seeds. A list is kept only when it has been read to its end, and any earlier crawl is as it was."
                        + " To go on, run the same command again with --resume.",
                terminal);
    }

    private Configuration applyTo(Configuration configuration) {
        flags.applyTo(configuration, urls);
        return output == null ? configuration : configuration.outputDir(FileArguments.crawlDirectory(output, urls));
    }
}
