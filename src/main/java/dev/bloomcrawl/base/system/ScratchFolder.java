package dev.bloomcrawl.base.system;

import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;

/** A folder under TMPDIR that goes when it is closed. */
public final class ScratchFolder implements AutoCloseable {
    private static final Set<ScratchFolder> OPEN = ConcurrentHashMap.newKeySet();

    public final Path folder;

    /** Uses TMPDIR if that is set. Otherwise it takes the first of the usual folders that can be written. */
    public ScratchFolder() throws IOException {
        String chosen = System.getenv("TMPDIR");
        List<Path> usable = TempFolders.candidates(null);
        if (usable.isEmpty() || (chosen != null && !usable.contains(Path.of(chosen)))) {
            throw new ConfigException("cannot write temporary files to "
                    + Objects.requireNonNullElse(chosen, System.getProperty("java.io.tmpdir"))
                    + "; set TMPDIR to another folder");
        }
        folder = Files.createTempDirectory(usable.get(0), "bloomcrawl");
        OPEN.add(this);
    }

    /** Deletes those that are still open, for a process that a signal ends. */
    public static void deleteAll() {
        OPEN.forEach(ScratchFolder::close);
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(folder.toFile());
        OPEN.remove(this);
    }
}
