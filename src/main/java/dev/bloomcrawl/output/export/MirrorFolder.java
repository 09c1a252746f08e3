package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.model.ConfigException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;

/** The folder that a mirror goes to. It keeps a list of the mirror's files, so that the next export touches only those. A new mirror is written beside the earlier one, which stays whole until the new one is complete. */
final class MirrorFolder implements Closeable {
    private static final String LIST = ".bloomcrawl-mirror";

    private static final String DRAFT = ".bloomcrawl-draft";

    private final Path top;
    private final Path draft;

    /** The paths of the earlier mirror's files, and of the new one's. */
    private final TextTable earlier;

    private final TextTable written;

    /** Refuses a folder in which a mirror would overwrite something else. */
    static void check(Path folder) throws IOException {
        if (Files.exists(folder)
                && Files.notExists(folder.resolve(LIST))
                && Files.notExists(folder.resolve(DRAFT))
                && !(Files.isDirectory(folder) && PathUtils.isEmptyDirectory(folder))) {
            throw new ConfigException(
                    folder + " is neither empty nor an earlier mirror; choose another folder with -o");
        }
        if (Files.isRegularFile(folder)) {
            throw new ConfigException(folder + " is a file; a mirror needs a folder");
        }
    }

    /** Changes nothing yet. */
    MirrorFolder(Path folder, ScratchTable table) throws IOException {
        top = folder.toFile().getCanonicalFile().toPath();
        draft = top.resolve(DRAFT);
        earlier = new TextTable(table, "earlier");
        written = new TextTable(table, "written");
        if (Files.exists(top.resolve(LIST))) {
            try (Stream<String> paths = Files.lines(top.resolve(LIST))) {
                paths.forEach(path -> earlier.put(path, path));
            }
        }
    }

    /** Visits the path of each file that no mirror wrote and of each folder above it, and says which are folders. */
    void forEachForeign(BiConsumer<String, Boolean> visitor) throws IOException {
        try (Stream<Path> files = Files.exists(top) ? Files.walk(top) : Stream.empty()) {
            files.filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS) && !file.startsWith(draft))
                    .map(file ->
                            FilenameUtils.separatorsToUnix(top.relativize(file).toString()))
                    .filter(path -> earlier.get(path) == null)
                    .forEach(path -> {
                        visitor.accept(path, false);
                        for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
                            visitor.accept(path.substring(0, end), true);
                        }
                    });
        }
    }

    /** Starts a file of the new mirror. */
    OutputStream create(String path) throws IOException {
        written.put(path, path);
        Path file = draft.resolve(path);
        PathUtils.createParentDirectories(file);
        return Files.newOutputStream(file);
    }

    /** Puts the new mirror in the earlier one's place. If this is stopped, the list names the files of both. */
    void publish() throws IOException {
        writeList(earlier, written);
        earlier.forEach("", row -> {
            if (written.get(row.get(0)) == null) {
                Uncheck.accept(this::remove, top.resolve(row.get(0)).normalize());
            }
        });
        written.forEach(
                "",
                row -> Uncheck.run(() -> {
                    Path file = top.resolve(row.get(0));
                    PathUtils.createParentDirectories(file);
                    Files.move(draft.resolve(row.get(0)), file, StandardCopyOption.REPLACE_EXISTING);
                }));
        writeList(written);
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteDirectory(draft.toFile());
    }

    private void writeList(TextTable... lists) throws IOException {
        new Disk().replace(top.resolve(LIST), out -> {
            for (TextTable list : lists) {
                list.forEach("", row -> Uncheck.accept(out::write, (row.get(0) + "\n").getBytes(UTF_8)));
            }
        });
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
