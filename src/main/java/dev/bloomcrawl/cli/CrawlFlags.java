package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.model.ConfigException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say what a new crawl is: its file of settings, its list of seeds, and single settings. */
final class CrawlFlags {
    @Mixin
    ConfigFlag file = new ConfigFlag();

    @Option(
            names = {"-s", "--seeds"},
            paramLabel = "FILE",
            description = "Seeds, one a line; - reads standard input.")
    @Nullable
    Path seedList;

    @Mixin
    SettingFlags flags = new SettingFlags();

    /** Applies them, with the seeds that were given as words. */
    Configuration applyTo(Configuration configuration, List<String> urls) {
        FileArguments.refuseAsSeeds(urls);
        if (seedList != null && seedList.toString().matches("(?s)[\\w.]+=.*") && Files.notExists(seedList)) {
            throw new ConfigException("-s takes a list of seeds; give a setting with --set KEY=VALUE");
        }
        file.applyTo(configuration);
        if (!urls.isEmpty() || seedList != null) {
            configuration.seeds(urls, seedStream() != null ? null : seedList);
        }
        return flags.applyTo(configuration);
    }

    /** Returns standard input, if the seeds come from there. */
    @Nullable
    InputStream seedStream() {
        return seedList != null && seedList.toString().equals("-") ? System.in : null;
    }
}
