package dev.bloomcrawl.output.inspect;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.WriterLock;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the page records and the state that a crawl had recorded at its latest commit. */
public final class CrawlRecords implements AutoCloseable {
    public final Store store;
    public final UrlPolicy policy;
    public final CrawlDirectory directory;
    private final CrawlStatus status;
    private final long length;

    public CrawlRecords(CrawlDirectory directory, Store store, UrlPolicy policy, boolean running) {
        this(directory, store, policy, CrawlStatus.of(store, running));
    }

    private CrawlRecords(CrawlDirectory directory, Store store, UrlPolicy policy, CrawlStatus status) {
        this(directory, store, policy, status, status.totals().get(Count.OUTPUT_LENGTH));
    }

    private CrawlRecords(CrawlDirectory directory, Store store, UrlPolicy policy, CrawlStatus status, long length) {
        this.directory = directory;
        this.store = store;
        this.policy = policy;
        this.status = status;
        this.length = length;
    }

    /** Opens a directory without changing it, even while another process crawls into it. The crawl's credentials are not needed. */
    public static CrawlRecords open(CrawlDirectory directory, Map<String, String> environment) throws IOException {
        Settings settings =
                directory.savedSettings(environment).withoutRequests().settings();
        boolean running = WriterLock.isTaken(directory);
        Store store = directory.readStore();
        return new CrawlRecords(directory, store, UrlPolicy.readOnly(settings, store), running);
    }

    public CrawlStatus status() {
        return status;
    }

    /** Returns whether the latest pass has ended, be it at a limit. */
    public boolean isPassOver() {
        return PassEnds.isPassOver(store, status) && !(status.running() && status.stopReason() == null);
    }

    /** Returns the committed length of {@code pages.jsonl}. */
    public long length() {
        return length;
    }

    /** Returns the same crawl with only its first lines, judged by other settings. What it reads from the store is still today's. */
    CrawlRecords asOf(long earlierLength, Settings earlierSettings) {
        return new CrawlRecords(directory, store, UrlPolicy.readOnly(earlierSettings, store), status, earlierLength);
    }

    public Settings settings() {
        return policy.settings;
    }

    public String firstSeed() throws IOException {
        try (Stream<String> seeds = Files.lines(directory.seeds())) {
            return seeds.findFirst().orElse("");
        }
    }

    public Fingerprint fingerprint(String url) {
        return policy.fingerprint(WebUrl.restore(url), Kind.PAGE);
    }

    /** Visits, for each URL, the latest line that is not a 304. */
    public void forEachPage(Detail detail, Consumer<PageRecord> visitor) {
        try (Stream<PageRecord> lines = lines(detail)) {
            // In the first pass, each URL has one line.
            lines.filter(line -> policy.pass == 1 || isLatest(line)).forEach(visitor);
        }
    }

    /** Returns the digest of a URL's latest body, or zero if that is unknown. */
    public long digestOf(String url) {
        FetchHistory history = store.history(fingerprint(url));
        return history == null ? 0 : history.digest();
    }

    private boolean isLatest(PageRecord line) {
        FetchHistory history = store.history(fingerprint(line.url()));
        return history != null && history.content() == line.offset();
    }

    /** Returns every committed line, of every pass. The caller closes the stream. */
    public Stream<PageRecord> lines(Detail detail) {
        return PageCodec.read(directory.pages(), 0, length, detail);
    }

    public PageRecord wholeLineAt(long offset) {
        return PageCodec.at(directory.pages(), offset, Detail.WHOLE);
    }

    /** Visits every committed line, without its content. */
    public void forEachLine(Consumer<PageRecord> visitor) {
        try (Stream<PageRecord> lines = lines(Detail.WITHOUT_CONTENT)) {
            lines.forEach(visitor);
        }
    }

    /** Returns a URL's latest line that is not a 304, or null if it has none. */
    public @Nullable PageRecord page(String url) {
        FetchHistory history = store.history(fingerprint(url));
        return history == null ? null : lineAt(history.content());
    }

    /** The same, with its content. */
    public @Nullable PageRecord wholePage(String url) {
        FetchHistory history = store.history(fingerprint(url));
        return history == null ? null : wholeLineAt(history.content());
    }

    /** Returns whether a URL was fetched for a link, and not because a page embeds it. */
    public boolean wasLinkedTo(String url) {
        FetchHistory history = store.history(fingerprint(url));
        return history != null && !history.asset();
    }

    /** Returns whether a sitemap brought a URL, and no other page links to it. */
    public boolean isOnlyListed(String url) {
        return "".equals(listing(url));
    }

    /** Returns the first page that was seen to link to a URL; if none did, its sitemap, or null for a seed. */
    public @Nullable String firstLinker(String url, @Nullable String referrer) {
        String linker = listing(url);
        return linker == null || linker.isEmpty() ? referrer : linker;
    }

    /** Visits each parked origin with its cause. */
    public void forEachParked(BiConsumer<String, String> visitor) {
        store.forEachMetadata(Topic.PARKED, visitor);
    }

    /** Returns the sitemap that lists a URL, or null if none is known to. */
    public @Nullable String sitemapOf(PageRecord page) {
        String also =
                store.metadata(Topic.ALSO_LISTED.of(fingerprint(page.url()).hex()));
        return listing(page.url()) != null ? page.referrer() : also;
    }

    public PageRecord lineAt(long offset) {
        return PageCodec.at(directory.pages(), offset, Detail.WITHOUT_CONTENT);
    }

    private @Nullable String listing(String url) {
        return status.totals().get(Count.LISTED) == 0
                ? null
                : store.metadata(Topic.LISTED.of(fingerprint(url).hex()));
    }

    @Override
    public void close() {
        store.close();
    }
}
