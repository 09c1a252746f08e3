package dev.bloomcrawl.feature.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexCommit;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One crawl's index. It is only a cache of {@code pages.jsonl}: it is made when it is first opened, is brought up to date at every
 * opening, and is made again if it is damaged. A lock lets one process at a time do any of that.
 */
final class SearchIndex implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SearchIndex.class);

    /** A file lock belongs to the whole process, so its threads take turns before it. */
    private static final Object TURNS = new Object();

    private static final String LOCK = "update.lock";

    final CrawlDirectory crawl;
    private final Resources resources = new Resources();
    private final Path folder;
    private final Directory files;

    SearchIndex(CrawlDirectory crawl) throws IOException {
        this.crawl = crawl;
        crawl.requireCrawl();
        Path usual = crawl.searchIndex();
        if (Files.isWritable(Files.exists(usual) ? usual : crawl.state())) {
            folder = usual;
        } else {
            LOG.warn(
                    "{} is read-only, so the index is temporary; to keep it, search a copy that can be written",
                    crawl.root());
            folder = resources.own(new ScratchFolder()).folder;
        }
        files = resources.own(FSDirectory.open(folder));
    }

    /** Returns a reader of the index as of the crawl's latest commit. The caller closes it. */
    DirectoryReader open(LongConsumer progress) throws IOException {
        synchronized (TURNS) {
            try (FileChannel lock = lockFile()) {
                lock.lock();
                IndexStamp stamp = stampIfSound();
                long settings = Hashes.of(Files.readString(crawl.settings(), ISO_8859_1));
                // Without a new byte in the file there is no new commit, and the store need not be opened.
                if (stamp == null || stamp.settings() != settings || stamp.length() != Files.size(crawl.pages())) {
                    update(stamp, settings, progress);
                }
                return DirectoryReader.open(files);
            }
        }
    }

    /** Empties the index, so that the next opening makes it again. */
    void discard() throws IOException {
        synchronized (TURNS) {
            try (FileChannel lock = lockFile()) {
                lock.lock();
                clear();
            }
        }
    }

    @Override
    public void close() {
        resources.close();
    }

    private void update(@Nullable IndexStamp stamp, long settings, LongConsumer progress) throws IOException {
        try (CrawlRecords records = CrawlRecords.open(crawl, System.getenv())) {
            if (stamp == null || stamp.length() > records.length()) {
                requireText(records);
                clear();
            } else if (stamp.settings() == settings
                    && (stamp.length() == records.length()
                            || (records.status().running() && Instant.now().isBefore(stamp.restsUntil())))) {
                return;
            }
            Indexer.update(files, records, IndexStamp.of(records, settings), progress);
        }
    }

    private static void requireText(CrawlRecords records) {
        Settings.Output output = records.settings().output();
        try (Stream<PageRecord> lines = records.lines(Detail.WITHOUT_CONTENT)) {
            if (!output.markdown() && !output.text() && lines.noneMatch(PageRecord::hasText)) {
                throw new ConfigException(
                        records.directory.root() + " has no text to search; to get it, run recrawl with --markdown");
            }
        }
    }

    /**
     * Returns null if there is no index that can be used. Opening one checks only the ends of its files. Lucene never writes to a
     * file after a commit, so all of it is checked if something else has.
     */
    private @Nullable IndexStamp stampIfSound() throws IOException {
        if (!DirectoryReader.indexExists(files)) {
            return null;
        }
        try (DirectoryReader reader = DirectoryReader.open(files)) {
            IndexCommit commit = reader.getIndexCommit();
            FileTime committed = Files.getLastModifiedTime(folder.resolve(commit.getSegmentsFileName()));
            for (String name : commit.getFileNames()) {
                if (Files.getLastModifiedTime(folder.resolve(name)).compareTo(committed) > 0) {
                    try (IndexInput file = files.openInput(name, IOContext.READONCE)) {
                        CodecUtil.checksumEntireFile(file);
                    }
                }
            }
            return IndexStamp.of(commit.getUserData());
        } catch (IOException | RuntimeException e) {
            LOG.warn("the search index of {} is damaged, and is made again", crawl.root());
            return null;
        }
    }

    private FileChannel lockFile() throws IOException {
        return FileChannel.open(
                Files.createDirectories(folder).resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    private void clear() throws IOException {
        for (String name : files.listAll()) {
            if (!name.equals(LOCK)) {
                files.deleteFile(name);
            }
        }
    }
}
