package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.model.ConfigException;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say what a new crawl is: its file of settings, its list of seeds, and single settings. */
final class CrawlFlags {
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

    @Mixin
    SettingFlags flags = new SettingFlags();

    /** Applies them, with the seeds that were given as words. */
    Configuration applyTo(Configuration configuration, List<String> urls) {
        for (String url : urls) {
            if (url.matches("(?i)[^:]*\\.(txt|csv|tsv|ya?ml)") && new File(url).isFile()) {
                throw new ConfigException(url + " is a file; give a list of seeds with -s, and settings with -c");
            }
        }
        if (file != null) {
            configuration.read(orShipped(file));
        }
        if (!urls.isEmpty() || seedList != null) {
            configuration.seeds(urls, seedStream() != null ? null : seedList);
        }
        return flags.applyTo(configuration);
    }

    /** The manual names the shipped examples by a relative path, which should work in any directory. */
    private static Path orShipped(Path file) {
        Path shipped = Path.of(System.getProperty("bloomcrawl.home", "")).resolve(file);
        return file.startsWith("config/examples") && Files.notExists(file) && Files.exists(shipped) ? shipped : file;
    }

    /** Returns standard input, if the seeds come from there. */
    @Nullable
    InputStream seedStream() {
        return seedList != null && seedList.toString().equals("-") ? System.in : null;
    }
}
