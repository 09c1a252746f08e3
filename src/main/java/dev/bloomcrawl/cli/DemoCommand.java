package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Serve a small site on loopback, and crawl it.",
            "It uses the shipped config/crawler.yml and seeds.txt, and replaces the last demo's results."
        })
final class DemoCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Where the crawl goes (default: crawl-demo).")
    String folder = "crawl-demo";

    @Mixin
    SettingFlags flags = new SettingFlags();

    DemoCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Path output = FileArguments.crawlDirectory(folder, List.of());
        Path shipped = Path.of(System.getProperty("bloomcrawl.home", ""), "config", "crawler.yml");
        Configuration configuration =
                flags.applyTo(new Configuration(System.getenv()).read(shipped)).outputDir(output);
        CrawlDirectory directory = new CrawlDirectory(output);
        // In the state, so that it goes when the crawl does.
        Path marker = directory.state().resolve("demo");
        int status;
        try (DemoSite site = new DemoSite()) {
            configuration.seeds(seedsOn(site, configuration), null);
            if (Files.exists(marker)) {
                directory.deleteCrawl();
            } else if (directory.holdsCrawl()) {
                throw new ConfigException(output + " holds a crawl of your own; choose another directory with -o");
            }
            terminal.line("Crawling a small site at " + site.origin() + "/ with " + shipped);
            OpenCrawl crawl = OpenCrawl.start(defaults -> configuration, OpenCrawl.IfExists.REFUSE, null, Hooks.NONE);
            Files.writeString(marker, "The next demo replaces this crawl.\n");
            status = ForegroundRun.run(() -> crawl, terminal);
        }
        if (status == 0) {
            terminal.line("");
            terminal.line("Try next:");
            terminal.line("  head " + Shell.quoted(directory.pages().toString()));
            terminal.line("  " + Shell.command("report", output));
            terminal.line("  " + Shell.program()
                    + " demo --delay 5s --set monitor.port=8080   # slowly; watch it at http://127.0.0.1:8080/");
            terminal.line("  " + Shell.program() + " crawl https://YOUR-SITE/ --max-pages 100");
        }
        return status;
    }

    /** Takes only the seeds that name the demo's site, whatever has been added to the shipped list. */
    private static List<String> seedsOn(DemoSite site, Configuration configuration) {
        List<String> urls = new ArrayList<>();
        try (Seeds seeds = Seeds.open(configuration.settings(), null)) {
            for (WebUrl seed; (seed = seeds.next()) != null; ) {
                if (seed.origin().equals(DemoSite.USUAL_ORIGIN)) {
                    urls.add(site.origin() + seed.path());
                }
            }
        }
        return urls.isEmpty() ? List.of(site.origin() + "/") : urls;
    }
}
