package dev.bloomcrawl.cli;

import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A folder under TMPDIR that goes when it is closed, or when a signal ends the process. */
final class Scratch implements AutoCloseable {
    final Path folder;

    Scratch() throws IOException {
        String parent = System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir"));
        if (!Files.isDirectory(Path.of(parent)) || !Files.isWritable(Path.of(parent))) {
            throw new ConfigException("cannot write temporary files to " + parent + "; set TMPDIR to another folder");
        }
        folder = Files.createTempDirectory(Path.of(parent), "bloomcrawl");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(folder.toFile());
    }
}
