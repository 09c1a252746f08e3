package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names a file of settings. */
final class ConfigFlag {
    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "Settings in YAML. Flags beat the file.")
    @Nullable
    Path file;

    Configuration applyTo(Configuration configuration) {
        return file == null ? configuration : configuration.read(orShipped(file));
    }

    /** The manual names the shipped examples by a relative path, which should work in any directory. */
    private static Path orShipped(Path file) {
        Path shipped = Path.of(System.getProperty("bloomcrawl.home", "")).resolve(file);
        return file.startsWith("config/examples") && Files.notExists(file) && Files.exists(shipped) ? shipped : file;
    }
}
