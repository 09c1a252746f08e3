package dev.bloomcrawl.base.system;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Finds a place for temporary files. Any one folder may be missing, read-only or mounted {@code noexec}. */
public final class TempFolders {
    /** Unpacks a native library into a folder and loads it. */
    public interface Loader {
        void loadFrom(File folder) throws IOException;
    }

    private TempFolders() {}

    /** Returns the writable folders among the preferred one and the usual ones, best first. */
    public static List<Path> candidates(@Nullable Path preferred) {
        Stream<Path> usual = Stream.of(
                        System.getenv("TMPDIR"),
                        System.getProperty("java.io.tmpdir"),
                        System.getProperty("user.home"),
                        System.getProperty("user.dir"))
                .filter(Objects::nonNull)
                .map(Path::of);
        return Stream.concat(Stream.ofNullable(preferred), usual)
                .filter(folder -> Files.isDirectory(folder) && Files.isWritable(folder))
                .toList();
    }

    /** Loads a native library by way of the first candidate that works, and leaves no file behind. */
    public static void loadLibrary(String name, @Nullable Path preferred, Loader loader) throws IOException {
        Throwable failure = new IOException("no folder can be written");
        for (Path parent : candidates(preferred)) {
            File folder = null;
            try {
                folder = Files.createTempDirectory(parent, "bloomcrawl-native").toFile();
                loader.loadFrom(folder);
                return;
            } catch (IOException | LinkageError | RuntimeException e) {
                failure = e;
            } finally {
                // Windows cannot delete a loaded library. The next run clears a crawl's scratch folder.
                FileUtils.deleteQuietly(folder);
            }
        }
        throw new IOException(
                "cannot load the native library of " + name + " (" + failure.getMessage()
                        + "); set TMPDIR to a folder that is writable and not mounted noexec",
                failure);
    }
}
