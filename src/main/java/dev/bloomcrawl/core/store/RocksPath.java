package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.system.TempFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A database's path in a form that RocksDB can open. Its Java binding garbles characters outside Unicode's basic plane,
 * such as emoji, so such a path is reached through a temporary symbolic link.
 */
final class RocksPath implements AutoCloseable {
    private final Path path;
    private final boolean isLink;

    RocksPath(Path database) {
        isLink = isGarbled(database);
        try {
            path = isLink ? linkTo(database) : database;
        } catch (IOException e) {
            throw new StoreException(
                    "RocksDB cannot open a path with an emoji, and no link to " + database + " could be made ("
                            + e.getMessage() + "); rename the directory",
                    e);
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }

    @Override
    public void close() {
        if (isLink) {
            path.toFile().delete();
            path.resolveSibling("").toFile().delete();
        }
    }

    private static boolean isGarbled(Path path) {
        return path.toString().codePoints().anyMatch(Character::isSupplementaryCodePoint);
    }

    private static Path linkTo(Path database) throws IOException {
        Path parent = TempFolders.candidates(null).stream()
                .filter(folder -> !isGarbled(folder))
                .findFirst()
                .orElseThrow(() -> new IOException("no temporary folder can be written"));
        return Files.createSymbolicLink(
                Files.createTempDirectory(parent, "bloomcrawl-link").resolve("db"),
                Files.createDirectories(database).toAbsolutePath());
    }
}
