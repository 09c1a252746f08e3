package dev.bloomcrawl;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.job.ExportJob;
import dev.bloomcrawl.job.engine.UrlExplanation;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.model.PageChange;
import dev.bloomcrawl.model.Statistics;
import dev.bloomcrawl.model.StoredPage;
import dev.bloomcrawl.output.export.Changes;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.output.site.SiteEntry;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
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

    private final CrawlRecords records;
    private final Resources resources = new Resources();
    private @Nullable CurrentSite site;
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
        return reading(() -> resources.own(Changes.of(records.policy.pass, records, scratch())))
                .map(change -> new Changed(change.line().url(), change.line().change(), Changes.diff(change)));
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
