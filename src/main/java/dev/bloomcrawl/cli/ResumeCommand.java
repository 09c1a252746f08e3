package dev.bloomcrawl.cli;

import dev.bloomcrawl.config.Configuration;
import dev.bloomcrawl.config.Seeds;
import dev.bloomcrawl.engine.Crawl;
import dev.bloomcrawl.engine.CrawlDirectory;
import dev.bloomcrawl.engine.Environment;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "resume",
        description = {
            "Carry on with a crawl, however it stopped.",
            "It uses the saved settings; flags change them from now on. A raised limit continues a crawl, and parked"
                    + " hosts get another try."
        })
final class ResumeCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "The crawl's directory.")
    Path root = Path.of("");

    @Mixin
    SettingFlags flags = new SettingFlags();

    ResumeCommand(Terminal terminal) {
        super(terminal);
    }

    /** Returns a crawl's saved settings. Its seeds are in its state, so their sources need not exist any more. */
    static Configuration saved(CrawlDirectory directory) {
        directory.requireCrawl();
        return new Configuration(System.getenv()).read(directory.settings()).seedsAreAdmitted();
    }

    @Override
    public Integer call() throws IOException {
        Configuration configuration =
                flags.applyTo(saved(new CrawlDirectory(root))).outputDir(root);
        Crawl crawl;
        try (Seeds seeds = Seeds.open(configuration.settings(), null)) {
            crawl = Crawl.resume(configuration, seeds, Environment.real());
        }
        return Runner.run(crawl, terminal);
    }
}
