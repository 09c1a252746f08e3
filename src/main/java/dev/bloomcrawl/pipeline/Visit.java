package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.text.Timestamps;
import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.base.url.FileTypes;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.OutputLine;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.DownloadName;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.LinkHeaders;
import dev.bloomcrawl.pipeline.parse.Refresh;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The final answer for a URL, on its way through the steps and the outputs. It holds the response, the page as the steps
 * so far have made it, and what must go into the page's commit. For one thread.
 */
public final class Visit implements AutoCloseable {
    /** Names a value that one stage leaves for a later one. */
    @SuppressWarnings("UnusedTypeParameter") // It is the type of the value.
    public record Key<T>(String name) {}

    private static final Logger LOG = LoggerFactory.getLogger(Visit.class);

    public final QueuedUrl entry;
    public final FetchResult response;
    public final Fingerprint fingerprint;
    public final UrlPolicy policy;
    public final LinkIntake intake;

    /** It is one of the crawl's own pages, and not just embedded or checked. */
    public final boolean own;

    /** Null in the first pass, and for a URL that is new in this one. */
    public final @Nullable FetchHistory before;

    /** Its {@link #history} shares this set, so an output can still add to it. */
    final Set<Gap> gaps = EnumSet.noneOf(Gap.class);

    /** What the store will remember of it. {@link ChangeStep} sets it. */
    @Nullable
    FetchHistory history;

    private final PageRequest request;
    private final PageOutput output;
    private final List<Consumer<Commit>> changes = new ArrayList<>();
    private final Map<Key<?>, @Nullable Object> values = new HashMap<>();
    private PageRecord page;
    private @Nullable RenderedPage rendered;
    private @Nullable HtmlPage html;
    private @Nullable LinkHeaders linkHeaders;
    private @Nullable String scriptRedirect;
    private boolean parsed;
    private boolean isWrongPage;
    private boolean contentDropped;

    Visit(WorkerContext context, PageRequest request, FetchResult response) {
        this.request = request;
        this.own = request.own();
        this.policy = context.policy();
        this.intake = context.intake();
        this.output = context.output();
        this.entry = request.lease().entry();
        this.before = request.before();
        this.response = response;
        fingerprint = policy.fingerprint(entry.url(), entry.kind());
        isWrongPage = response.botCheck() != null && response.redirect() == null;
        page = PageRecord.NONE
                .with(Field.URL, entry.url().toString())
                .with(Field.DEPTH, entry.depth())
                .with(Field.REFERRER, entry.referrer())
                .with(Field.STATUS, response.status() == 0 ? null : response.status())
                .with(Field.CONTENT_TYPE, ContentKind.essence(response.contentType()))
                .with(Field.LENGTH, response.length() < 0 ? null : response.length())
                .with(Field.TRUNCATED, response.isTruncated())
                .with(Field.CHALLENGE, isWrongPage)
                .with(Field.FETCHED_AT, Timestamps.of(response.startedAt()))
                .with(Field.ELAPSED_MS, response.elapsedMillis())
                .with(Field.ATTEMPTS, entry.attempts() + 1);
        Failure failure = response.failure();
        if (failure != null) {
            fail(failure.error(), failure.detail());
        }
    }

    /** Returns the page as it is so far. */
    public PageRecord page() {
        return page;
    }

    /** Sets a field of the page. Null and false remove it. */
    public void set(Field field, @Nullable Object value) {
        page = page.with(field, value);
    }

    public void fail(FetchError error, String detail) {
        page = page.with(Field.ERROR, error.label()).with(Field.ERROR_DETAIL, detail);
    }

    public void addGap(Gap gap) {
        gaps.add(gap);
    }

    /** Adds a change to the commit that ends this request. A request that is made again after a crash cannot count twice. */
    public void onCommit(Consumer<Commit> change) {
        changes.add(change);
    }

    public void count(Count count) {
        onCommit(commit -> commit.totals().add(count, 1));
    }

    public <T> void put(Key<T> key, @Nullable T value) {
        values.put(key, value);
    }

    @SuppressWarnings("unchecked") // put has checked it.
    public <T> @Nullable T get(Key<T> key) {
        return (T) values.get(key);
    }

    /** Returns whether anything may be taken from its body. That of a redirect, or of a bot check, is not the page's. */
    public boolean isReadable() {
        return !isWrongPage && !page.has(Field.LOCATION);
    }

    /** Returns whether it is one of the crawl's own pages, with a 2xx status, so that its content is wanted. */
    public boolean hasContent() {
        return own && isReadable() && page.status() / 100 == 2;
    }

    /** Returns whether {@code scope.keep} wants its content. */
    public boolean isWanted() {
        return policy.keeps(entry.url().toString());
    }

    /** The same as {@link #hasContent}, and it has no error. */
    public boolean isGoodPage() {
        return hasContent() && !page.has(Field.ERROR);
    }

    /** Returns whether its links belong to the crawl. Those of an embedded URL do only once some page links to it. */
    public boolean ownsLinks() {
        return own && (html() == null || entry.kind() != Kind.ASSET || intake.mayFollowEmbedded(fingerprint));
    }

    /** Returns whether an output may store its body: it was downloaded, and the URL gets a line. */
    public boolean hasBodyToKeep() {
        return entry.kind().hasLine() && response.isDownloaded() && !contentDropped;
    }

    /** Keeps its body, and all that was taken from it, out of the outputs. */
    public void dropContent() {
        contentDropped = true;
        page = page.without(Field::isContent);
    }

    /** Says that the answer is not the page that was asked for, so nothing is taken from it. */
    public void reject(FetchError error, String detail) {
        isWrongPage = true;
        dropContent();
        fail(error, detail);
    }

    /** Says that a limit kept some of it from being read. */
    public void markTooLarge() {
        LOG.warn(
                "{} has more links than the limit for one page, or is too large to read in full; the rest is left out",
                entry.url());
        set(Field.TRUNCATED, true);
    }

    /** Returns the latest earlier line that is not a 304, with its content. It has no fields if there is none. */
    public PageRecord earlierPage() {
        return before == null ? PageRecord.NONE : output.lineAt(before.content());
    }

    /** Returns what the browser made of it, or null. */
    public @Nullable RenderedPage rendered() {
        return rendered;
    }

    /** Has it read as the browser left it or, for null, as the server sent it. The parsed page's memory is given back. */
    public void readAs(@Nullable RenderedPage version) {
        if (rendered != null) {
            rendered.close();
        }
        rendered = version;
        forgetHtml();
    }

    /** Has it count as a redirect. */
    public void redirectByScript(WebUrl target) {
        scriptRedirect = target.toString();
    }

    /** Returns the Location that its response or a script gives, or null. */
    @Nullable
    String redirect() {
        return scriptRedirect != null ? scriptRedirect : response.redirect();
    }

    /** Returns the parsed page, as rendered if it was, or null if it is not HTML. It is parsed on the first call. */
    public @Nullable HtmlPage html() {
        if (!parsed) {
            parsed = true;
            html = parse();
        }
        return html;
    }

    /** Gives back the memory of the parsed page. It is parsed again if it is needed. */
    public void forgetHtml() {
        parsed = false;
        html = null;
        response.body().memory().close();
    }

    /** Returns a link with the route that its reference names, if routes are URLs in this crawl. */
    public WebUrl withRoute(WebUrl link, String reference) {
        return policy.withRoute(
                link, reference, id -> rendered != null && rendered.headingIds().contains(id));
    }

    /** Passes on all that it links to, in order and with repeats, and returns false if a limit left some out. */
    public boolean forEachLink(Consumer<WebUrl> sink) {
        return forEachLinkUnless(null, (link, reference) -> sink.accept(link));
    }

    /** The same, with each link's reference as the page wrote it, and without those that are {@linkplain HtmlPage#forEachLinkUnless known}. */
    boolean forEachLinkUnless(@Nullable Predicate<Fingerprint> known, BiConsumer<WebUrl, String> sink) {
        String refresh = Refresh.target(response.header("Refresh"));
        WebUrl refreshed = refresh == null ? null : entry.url().resolve(refresh);
        if (refresh != null && refreshed != null) {
            sink.accept(refreshed, refresh);
        }
        HtmlPage markup = html();
        BiConsumer<WebUrl, String> routed = (link, reference) -> sink.accept(withRoute(link, reference), reference);
        boolean whole = markup == null
                || (known == null ? markup.forEachLinkAsWritten(routed) : markup.forEachLinkUnless(known, routed));
        whole &= OtherLinks.forEachLink(this, sink);
        for (String reference : rendered == null ? List.<String>of() : rendered.navigations()) {
            WebUrl link = entry.url().resolve(reference);
            if (link != null) {
                sink.accept(withRoute(link, reference), reference);
            }
        }
        return whole;
    }

    /** Returns its Link headers, or null if it has none. */
    public @Nullable LinkHeaders linkHeaders() {
        if (linkHeaders == null && response.header("Link") != null) {
            linkHeaders = new LinkHeaders(response.headers("Link"), entry.url());
        }
        return linkHeaders;
    }

    /** Runs a parser, and returns null if it fails. Parsing touches nothing shared, so one page's fault need not end the crawl. */
    public <T> @Nullable T guarded(Supplier<T> parsing) {
        try {
            return parsing.get();
        } catch (BoundedRegex.TooCostly e) {
            LOG.warn("{} could not be read: {}", entry.url(), e.getMessage());
            fail(FetchError.DECODE, String.valueOf(e.getMessage()));
        } catch (RuntimeException | StackOverflowError e) {
            LOG.warn("{} could not be parsed", entry.url(), e);
            fail(FetchError.DECODE, "the parser failed with " + e.getClass().getSimpleName());
        }
        return null;
    }

    /** Runs a stage that may end the lease, and closes this unless it goes on. */
    public Next<Visit> closeUnless(Supplier<Next<Visit>> stage) {
        Next<Visit> next = null;
        try {
            next = stage.get();
            return next;
        } finally {
            if (!(next instanceof Next.Proceed)) {
                close();
            }
        }
    }

    @Override
    public void close() {
        readAs(null);
        response.close();
    }

    void releaseTree() {
        if (html != null) {
            html.releaseTree();
        }
    }

    void addTo(Commit commit) {
        changes.forEach(change -> change.accept(commit));
    }

    /** Returns its line, once the steps and the outputs are done, or null if it is not to have one. */
    @Nullable
    OutputLine line() {
        return history == null
                ? null
                : new OutputLine(
                        PageCodec.toLine(page),
                        page.status(),
                        page.has(Field.ERROR),
                        page.has(Field.CHANGE) ? page.change() : null,
                        fingerprint,
                        history);
    }

    private @Nullable HtmlPage parse() {
        Settings settings = policy.settings;
        WebUrl url = entry.url();
        ContentKind named = ContentKind.of(response.contentType());
        ContentKind kind = rendered != null
                ? ContentKind.HTML
                : named.isInDoubt() ? named.refine(response.body().start()) : named;
        Body source = rendered != null ? rendered.html() : response.body();
        // Servers often answer for a missing image or script with a page.
        boolean isForAFile = entry.kind() == Kind.ASSET && (!own || FileTypes.isEmbedded(url));
        if (!kind.isPage()
                || isForAFile
                || (rendered == null && DownloadName.isOfAFile(response.header("Content-Disposition")))
                || source.length() == 0
                || (settings.output().documents() && ContentKind.isPdf(source.start()))) {
            return null;
        }
        // One claim pays for the whole page, as a thread must not wait for memory in one while it holds some in
        // another.
        PageMemory.Claim memory = response.body().memory();
        ByteBuffer body = source.borrow(settings.limits().maxBody(), memory);
        if (body.limit() < Math.min(source.length(), settings.limits().maxBody())) {
            markTooLarge();
        }
        String type = rendered != null ? "text/html; charset=utf-8" : response.contentType();
        WebUrl address = rendered == null ? url : Objects.requireNonNullElse(WebUrl.parse(rendered.url()), url);
        boolean withAssets = (own || entry.kind().isFrame()) && settings.scope().assets();
        HtmlPage.Options options = new HtmlPage.Options(
                policy.agent,
                withAssets,
                own && settings.output().audit(),
                request.treeNeed().apply(this));
        return guarded(() -> HtmlPage.read(body, kind, type, address, options, memory));
    }
}
