package dev.bloomcrawl.export;

import dev.bloomcrawl.model.ConfigException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;

/** The folder that a mirror goes to. It keeps a list of the mirror's files, so that the next export removes only those. */
final class MirrorFolder implements Closeable {
    private static final String LIST = ".bloomcrawl-mirror";

    private final Path top;
    private final Writer list;

    /** Refuses a folder in which a mirror would overwrite something else. */
    static void check(Path folder) throws IOException {
        if (Files.exists(folder)
                && Files.notExists(folder.resolve(LIST))
                && !(Files.isDirectory(folder) && PathUtils.isEmptyDirectory(folder))) {
            throw new ConfigException(
                    folder + " is neither empty nor an earlier mirror; choose another folder with -o");
        }
        if (Files.isRegularFile(folder)) {
            throw new ConfigException(folder + " is a file; a mirror needs a folder");
        }
    }

    MirrorFolder(Path folder) throws IOException {
        top = Files.createDirectories(folder).toRealPath();
        if (Files.exists(top.resolve(LIST))) {
            try (Stream<String> paths = Files.lines(top.resolve(LIST))) {
                paths.forEach(
                        path -> Uncheck.accept(this::remove, top.resolve(path).normalize()));
            }
        }
        list = Files.newBufferedWriter(top.resolve(LIST));
    }

    /** Starts a file. It is listed first, so that an export that is stopped leaves none unlisted. */
    OutputStream create(String path) throws IOException {
        list.append(path).append('\n').flush();
        Path file = top.resolve(path);
        PathUtils.createParentDirectories(file);
        return Files.newOutputStream(file);
    }

    @Override
    public void close() throws IOException {
        list.close();
    }

    /** Removes a file, and the folders that this leaves empty. */
    private void remove(Path file) throws IOException {
        for (Path path = file; path != null && path.startsWith(top) && !path.equals(top); path = path.getParent()) {
            try {
                Files.deleteIfExists(path);
            } catch (DirectoryNotEmptyException holdsMore) {
                return;
            }
        }
    }
}
