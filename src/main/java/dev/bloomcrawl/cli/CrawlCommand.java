package dev.bloomcrawl.cli;

import dev.bloomcrawl.config.Configuration;
import dev.bloomcrawl.engine.Hooks;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.runner.OpenCrawl;
import java.io.File;
import java.nio.file.Path;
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
            "  bloomcrawl crawl -c crawler.yml -s seeds.txt -o audit",
            "  bloomcrawl crawl https://example.org/docs/ --set scope.mode=prefix"
        })
final class CrawlCommand extends Subcommand {
    @Parameters(paramLabel = "URL", description = "Seeds. A bare host name means https.")
    List<String> urls = new ArrayList<>();

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "Settings in YAML. Flags beat the file.")
    @Nullable
    Path file;

    @Option(
            names = {"-s", "--seeds"},
            paramLabel = "FILE",
            description = "Seeds, one a line; - reads standard input.")
    @Nullable
    Path seedList;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Where the crawl goes (default: crawl).")
    @Nullable
    Path output;

    @Option(names = "--resume", description = "Continue if DIR holds a crawl, and start one if not.")
    boolean resume;

    @Mixin
    SettingFlags flags = new SettingFlags();

    CrawlCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        for (String url : urls) {
            if (url.matches("(?i)[^:]*\\.(txt|csv|tsv|ya?ml)") && new File(url).isFile()) {
                throw new ConfigException(url + " is a file; give a list of seeds with -s, and settings with -c");
            }
        }
        return Runner.run(
                OpenCrawl.start(this::applyTo, resume, readsStandardInput() ? System.in : null, Hooks.NONE), terminal);
    }

    private Configuration applyTo(Configuration configuration) {
        if (file != null) {
            configuration.read(file);
        }
        if (!urls.isEmpty() || seedList != null) {
            configuration.seeds(urls, readsStandardInput() ? null : seedList);
        }
        flags.applyTo(configuration);
        return output == null ? configuration : configuration.outputDir(output);
    }

    private boolean readsStandardInput() {
        return seedList != null && seedList.toString().equals("-");
    }
}
