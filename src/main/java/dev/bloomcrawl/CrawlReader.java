package dev.bloomcrawl;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.system.OptionalLibrary;
import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.feature.search.Search;
import dev.bloomcrawl.job.ExportJob;
import dev.bloomcrawl.job.engine.UrlExplanation;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.model.Chunk;
import dev.bloomcrawl.model.ChunkChange;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.model.PageChange;
import dev.bloomcrawl.model.SearchHit;
import dev.bloomcrawl.model.Statistics;
import dev.bloomcrawl.model.StoredPage;
import dev.bloomcrawl.output.export.Changes;
import dev.bloomcrawl.output.export.ChunkFeed;
import dev.bloomcrawl.output.export.ChunksExport;
import dev.bloomcrawl.output.export.Export;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Reads a crawl's directory as of its latest commit, even while a crawl runs in it. It sends no request. For one thread.
 *
 * <pre>{@code
 * try (CrawlReader crawl = CrawlReader.open(Path.of("crawl"))) {
 *     crawl.pages().forEach(page -> System.out.println(page.url() + " " + page.title()));
 * }
 * }</pre>
 *
 * <p>A stream holds one page in memory at a time, and works until the reader is closed.
 */
public final class CrawlReader implements AutoCloseable {
    private record Changed(String url, Change change, String diff) implements PageChange {}

    private static final ChunksExport CHUNKS = new ChunksExport(ExportJob.CHUNK_SIZE);

    private final CrawlRecords records;
    private final Resources resources = new Resources();
    private @Nullable CurrentSite site;
    private @Nullable Search search;
    private boolean closed;

    private CrawlReader(CrawlRecords records) {
        this.records = resources.own(records);
    }

    /**
     * Opens a directory that the command line or a {@link Crawler} wrote.
     *
     * @throws ConfigException if it holds no crawl
     * @throws CrawlException if it is damaged, or needs a newer version
     */
    public static CrawlReader open(Path directory) {
        CrawlDirectory crawl = new CrawlDirectory(directory);
        crawl.requireCrawl();
        return explained(directory, () -> new CrawlReader(CrawlRecords.open(crawl, System.getenv())));
    }

    /**
     * Returns the site as it stands: each of its pages once, with its last good content. What is gone, redirects, has
     * never come or is a copy is left out.
     */
    public Stream<StoredPage> pages() {
        return entries()
                .filter(entry -> entry.omissions().fromArchives() == null)
                .map(SiteEntry::record);
    }

    /** Returns every URL that was asked for, once, as {@code export jsonl} does. */
    public Stream<StoredPage> urls() {
        return entries().map(SiteEntry::record);
    }

    /** Returns what the latest pass found new, changed or gone. A first pass has nothing to compare with, and gives none. */
    public Stream<PageChange> changes() {
        return reading(() ->
                        resources.own(Changes.of(line -> line.isChangeOf(records.policy.pass), records, scratch())))
                .map(change -> {
                    PageRecord line = records.lineAt(change.line());
                    return new Changed(line.url(), line.change(), Changes.diff(change, records));
                });
    }

    /** Returns the number of the latest pass, from 1. Keep it with an index, for {@link #chunksSince}. */
    public long pass() {
        return records.policy.pass;
    }

    /**
     * Returns the site's Markdown in pieces for a search index, as {@code export chunks} does.
     *
     * @throws ConfigException if the crawl kept no Markdown
     */
    public Stream<Chunk> chunks() {
        return reading(() -> resources.own(CHUNKS.chunks(sourceFor(CHUNKS)))).map(chunk -> chunk);
    }

    /**
     * Returns the steps that turn the chunks as of the end of a pass into today's.
     *
     * @throws ConfigException if the crawl kept no Markdown, has had no such pass, or is in the midst of one
     */
    public Stream<ChunkChange> chunksSince(long pass) {
        ChunkFeed feed = new ChunkFeed(CHUNKS, pass);
        return reading(() -> resources.own(feed.changes(sourceFor(feed))));
    }

    /**
     * Returns the sections that match some words best, as the command {@code search} does. It sees the crawl's latest commit, and
     * keeps its index in the directory. The first call makes that index, which takes a while for a large crawl.
     *
     * @param words plain words, with quotes around a phrase
     * @param limit from 1 to 1,000
     * @throws ConfigException if the crawl kept no text, or Lucene is not among the program's dependencies
     */
    public List<SearchHit> search(String words, int limit) {
        OptionalLibrary.LUCENE.requireFor("search");
        OptionalLibrary.HIGHLIGHTER.requireFor("search");
        if (limit < 1 || limit > Search.MOST_HITS) {
            throw new IllegalArgumentException("the limit must be from 1 to " + Search.MOST_HITS + ", not " + limit);
        }
        Search.Result result = reading(() -> {
            if (search == null) {
                search = resources.own(new Search(List.of(records.directory), pages -> {}));
            }
            return search.find(words, limit);
        });
        result.gaps().forEach(LoggerFactory.getLogger(CrawlReader.class)::warn);
        return List.copyOf(result.hits());
    }

    /** Says what became of a URL, in a few lines, as the command {@code why} does. */
    public String why(String url) {
        return reading(() -> String.join("\n", UrlExplanation.of(records, url)));
    }

    /** Returns the counts of the latest pass. */
    public Statistics statistics() {
        return Counts.of(records.status().totals());
    }

    /**
     * Writes what the command {@code export} does. What it leaves out for a reason that another pass may mend is logged as
     * a warning.
     *
     * @param format {@code jsonl}, {@code csv}, {@code chunks}, {@code llms}, {@code llms-full}, {@code sitemap}, {@code mirror} or {@code wacz}
     * @param target a file, or for a mirror a folder
     * @throws ConfigException if the crawl kept nothing to export from
     */
    public void export(String format, Path target) {
        boolean full = format.equals("llms-full");
        ExportJob job = new ExportJob(full ? "llms" : format, ExportJob.Options.plain(full), requireNonNull(target));
        reading(() -> job.run(site(), scratch(), OutputStream.nullOutputStream()))
                .omissions()
                .warnings("recrawl()")
                .forEach(LoggerFactory.getLogger(CrawlReader.class)::warn);
    }

    /** Closes its streams, and deletes its temporary files. */
    @Override
    public void close() {
        closed = true;
        resources.close();
    }

    private Stream<SiteEntry> entries() {
        return reading(() -> resources.own(site().entries()));
    }

    private Export.Source sourceFor(Export export) throws IOException {
        Export.Source source = new Export.Source(site(), scratch(), null);
        export.check(source);
        return source;
    }

    private CurrentSite site() throws IOException {
        if (site == null) {
            site = resources.own(new CurrentSite(records, scratch()));
        }
        return site;
    }

    private Path scratch() throws IOException {
        return resources.own(new ScratchFolder()).folder;
    }

    private <T> T reading(IOSupplier<T> work) {
        if (closed) {
            throw new IllegalStateException("the reader is closed");
        }
        return explained(records.directory.root(), work);
    }

    private static <T> T explained(Path directory, IOSupplier<T> work) {
        try {
            return work.get();
        } catch (IOException | UncheckedIOException | StoreException e) {
            throw ErrorMessages.explained(e, directory);
        }
    }
}
