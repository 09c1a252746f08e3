package dev.bloomcrawl.cli;

import dev.bloomcrawl.config.Configuration;
import dev.bloomcrawl.config.Seeds;
import dev.bloomcrawl.engine.Crawl;
import dev.bloomcrawl.engine.Environment;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "resume",
        description = {
            "Carry on with a crawl, however it stopped.",
            "It uses the saved settings; flags change them from now on. A raised limit continues a crawl, and parked"
                    + " hosts get another try."
        })
final class ResumeCommand extends OnCrawl {

    @Mixin
    SettingFlags flags = new SettingFlags();

    ResumeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Configuration configuration =
                flags.applyTo(directory().savedSettings(System.getenv())).outputDir(root);
        Crawl crawl;
        try (Seeds seeds = Seeds.open(configuration.settings(), null)) {
            crawl = Crawl.resume(configuration, seeds, Environment.real());
        }
        return Runner.run(crawl, terminal);
    }
}
