package dev.bloomcrawl.core.crawldir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.store.RocksLibrary;
import dev.bloomcrawl.core.store.RocksStore;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * The paths inside a crawl's directory, and its format version. A directory holds a crawl once its {@code crawl.yml}
 * exists.
 */
public record CrawlDirectory(Path root) {
    private static final String FORMAT = "bloomcrawl state ";
    private static final int VERSION = 3;
    private static final String EARLIER = "earlier-crawl-";

    public Path settings() {
        return root.resolve("crawl.yml");
    }

    public Path pages() {
        return root.resolve("pages.jsonl");
    }

    public Path log() {
        return root.resolve("crawl.log");
    }

    public Path checkpoint() {
        return root.resolve("seen.bloom");
    }

    public Path state() {
        return root.resolve("state");
    }

    public Path database() {
        return state().resolve("db");
    }

    public Path seeds() {
        return state().resolve("seeds");
    }

    public Path scratch() {
        return state().resolve("scratch");
    }

    public Path staging() {
        return state().resolve("staging");
    }

    public Path warc() {
        return root.resolve("warc");
    }

    public Path markdown() {
        return root.resolve("markdown");
    }

    public Path searchIndex() {
        return state().resolve("search");
    }

    public Path shards() {
        return state().resolve("shards");
    }

    public Path lock() {
        return state().resolve("lock");
    }

    private List<Path> outputFolders() {
        return List.of(
                warc(), root.resolve("files"), markdown(), root.resolve("rendered"), root.resolve("screenshots"));
    }

    private Path format() {
        return state().resolve("format");
    }

    /** Returns whether a file is the checkpoint in some crawl's directory. */
    public static boolean isCheckpoint(Path file) throws IOException {
        Path real = Files.exists(file) ? file.toRealPath() : file;
        CrawlDirectory around = new CrawlDirectory(real.resolveSibling(""));
        return around.holdsCrawl() && around.checkpoint().equals(real);
    }

    /** Returns whether writing a file would damage this crawl. */
    public boolean owns(Path file) throws IOException {
        Path real = file.toFile().getCanonicalFile().toPath();
        CrawlDirectory self = new CrawlDirectory(root.toRealPath());
        return Stream.concat(
                        Stream.of(self.settings(), self.pages(), self.checkpoint(), self.log(), self.state()),
                        self.outputFolders().stream())
                .anyMatch(real::startsWith);
    }

    public boolean holdsCrawl() {
        return Files.exists(settings()) && Files.isDirectory(state());
    }

    /** Refuses a directory that holds no crawl, or one that this version cannot read. */
    public void requireCrawl() {
        if (!holdsCrawl() && Files.isDirectory(shards())) {
            throw new ConfigException(
                    root + " is a cluster node's cache; see bloomcrawl cluster status and cluster export");
        }
        if (!holdsCrawl()) {
            throw new ConfigException(
                    Files.exists(settings()) && Files.exists(pages())
                            ? state() + " is missing, so this crawl cannot go on; restore it, or start a new crawl"
                            : root + " holds no crawl; start one with: bloomcrawl crawl -o DIR URL");
        }
        String format;
        try {
            format = Files.notExists(format()) ? "" : new String(Files.readAllBytes(format()), UTF_8).strip();
        } catch (IOException e) {
            throw ErrorMessages.explained(e, root);
        }
        if (!format.matches(FORMAT + "\\d{1,9}")) {
            throw new CrawlException(format() + " is missing or damaged; restore it, or start a new crawl", null);
        }
        int version = Integer.parseInt(format.substring(FORMAT.length()));
        if (version > VERSION) {
            throw new CrawlException(
                    root + " has format version " + version + ", which needs a newer bloomcrawl; this one reads "
                            + VERSION,
                    null);
        }
    }

    /** Returns its saved settings. Its seeds are in its state, so their sources need not exist any more. */
    public Configuration savedSettings(Map<String, String> environment) {
        requireCrawl();
        return new Configuration(environment)
                .read(settings())
                .seedsAreAdmitted()
                .outputDir(root);
    }

    /** Refuses a directory in which a new crawl would overwrite something. */
    public void requireVacant() {
        if (holdsCrawl()) {
            throw new ConfigException(root + " already holds a crawl; continue it with \"bloomcrawl resume " + root
                    + "\", or choose another directory with -o");
        }
        if (Files.exists(root) && !Files.isDirectory(root)) {
            throw new ConfigException(root + " is a file; choose a directory with -o");
        }
        boolean stateIsOurs = Files.exists(lock());
        for (Path file : Stream.concat(
                        Stream.of(settings(), pages(), checkpoint(), database(), seeds(), scratch(), staging()),
                        outputFolders().stream())
                .toList()) {
            if (Files.exists(file) && !(stateIsOurs && file.startsWith(state()))) {
                throw inTheWay(file);
            }
        }
    }

    public void createFolders() throws IOException {
        Files.createDirectories(root);
        if (Files.notExists(state())
                && root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            // The store holds cookies.
            Files.createDirectories(
                    state(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        Files.createDirectories(state());
    }

    /** Clears what a start that never got as far as {@code crawl.yml} has left, and stamps the format. */
    public void resetState(Disk disk) throws IOException {
        if (Files.exists(database())) {
            PathUtils.deleteDirectory(database());
        }
        Files.deleteIfExists(seeds());
        stampFormat(disk);
        disk.syncDirectory(root.toAbsolutePath().resolve("..").normalize());
    }

    /** Each version only adds to the one before, so this is all that an upgrade takes. */
    public void stampFormat(Disk disk) throws IOException {
        String stamp = FORMAT + VERSION + "\n";
        if (Files.notExists(format()) || !stamp.equals(Files.readString(format(), ISO_8859_1))) {
            disk.replace(format(), out -> out.write(stamp.getBytes(UTF_8)));
        }
    }

    /** Deletes the crawl's own files, unless it is running. */
    public void deleteCrawl() throws IOException {
        try (WriterLock ignored = WriterLock.take(this)) {
            for (Path file : List.of(pages(), checkpoint(), log(), settings())) {
                Files.deleteIfExists(file);
            }
            for (Path folder : outputFolders()) {
                FileUtils.deleteDirectory(folder.toFile());
            }
        }
        PathUtils.deleteDirectory(state());
    }

    /**
     * Moves a crawl that has no page into a new folder of this directory, and returns that. The caller holds the lock.
     * Such a crawl saves nothing but WARC files, so any other file among the outputs is the user's, and stops the move.
     */
    public Path moveAside() throws IOException {
        for (Path folder : outputFolders()) {
            try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
                Path foreign = files.filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS))
                        .filter(file -> !warc().relativize(file).toString().matches("crawl-\\d+\\.warc\\.gz"))
                        .findAny()
                        .orElse(null);
                if (foreign != null) {
                    throw inTheWay(foreign);
                }
            }
        }
        int number = 1;
        while (Files.exists(root.resolve(EARLIER + number), LinkOption.NOFOLLOW_LINKS)) {
            number++;
        }
        CrawlDirectory aside = new CrawlDirectory(root.resolve(EARLIER + number));
        aside.createFolders();
        // The settings go before the state, so that a crash leaves a directory which the same command can take.
        List<Path> parts = new ArrayList<>(outputFolders());
        parts.addAll(List.of(pages(), checkpoint(), log(), settings()));
        try (Stream<Path> files = Files.list(state())) {
            files.filter(file -> !file.equals(lock())).forEach(parts::add);
        }
        for (Path part : parts) {
            if (Files.exists(part)) {
                Files.move(part, aside.root.resolve(root.relativize(part)));
            }
        }
        return aside.root;
    }

    private static ConfigException inTheWay(Path file) {
        return new ConfigException(file + " would be overwritten; move it, or choose another directory with -o");
    }

    /** Opens the store as of its latest commit, even while another process writes it. */
    public Store readStore() throws IOException {
        requireCrawl();
        RocksLibrary.load(scratch());
        for (int tried = 1; ; tried++) {
            try {
                return new RocksStore(database(), RocksStore.Access.READ);
            } catch (StoreException e) {
                // A writer may remove a file between our reading its name and opening it.
                if (tried == 5) {
                    throw e;
                }
            }
        }
    }

    public void clearScratch() throws IOException {
        Files.createDirectories(scratch());
        PathUtils.cleanDirectory(scratch());
    }
}
