package dev.bloomcrawl.worker;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.duplicates.LinkDigest;
import dev.bloomcrawl.extract.AuditReader;
import dev.bloomcrawl.extract.Documents;
import dev.bloomcrawl.extract.Extractor;
import dev.bloomcrawl.extract.PdfReader;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.Assets;
import dev.bloomcrawl.parse.ContentKind;
import dev.bloomcrawl.parse.CssLinks;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.parse.Refresh;
import dev.bloomcrawl.parse.RobotsTags;
import dev.bloomcrawl.render.RenderedPage;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.shard.LinkIntake;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.QueuedUrl.Kind;
import dev.bloomcrawl.system.PageMemory;
import dev.bloomcrawl.url.BoundedRegex;
import dev.bloomcrawl.url.WebUrl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Parses a response. It fills in the page's record, and passes on the links that may be followed. */
final class PageReader {
    private static final Logger LOG = LoggerFactory.getLogger(PageReader.class);

    private final UrlPolicy policy;
    private final @Nullable Extractor extractor;

    private final Documents documents;

    PageReader(UrlPolicy policy, PdfReader pdfs) {
        this.documents = new Documents(
                policy.settings.output(), policy.settings.dedup().pages() != Settings.PageDedup.OFF, pdfs);
        this.policy = policy;
        this.extractor = Extractor.of(policy.settings);
    }

    /**
     * Reads a response.
     *
     * @param assets takes the embedded URLs, or is null. It is flushed first, so a URL that is also a link becomes an asset
     */
    void read(
            PageResult result, LinkIntake.Links found, @Nullable LinkDigest digest, LinkIntake.@Nullable Links assets) {
        boolean own = result.own;
        FetchResult response = result.response;
        PageRecord page = result.page;
        WebUrl url = result.entry.url();
        HtmlPage html = result.html();
        RenderedPage rendered = result.rendered;
        RobotsTags tags = html == null ? new RobotsTags(policy.agent) : html.robots();
        response.headers("X-Robots-Tag").forEach(tags::addHeader);
        page.noindex = tags.noindex();
        boolean readsLinks = own
                && (html == null
                        || result.entry.kind() != Kind.ASSET
                        || result.intake.mayFollowEmbedded(result.fingerprint));
        Consumer<WebUrl> listed =
                html != null && own && policy.settings.output().links()
                        ? new LinksFieldCollector(page, response.body().memory())
                        : link -> {};
        // An error page is not the resource, and its relative links lead to more errors without end.
        boolean good = response.status() < 400;
        boolean whole = true;
        if (assets != null
                && good
                && (html == null || readsLinks || result.entry.kind().isFrame())) {
            whole = readEmbedded(result, assets);
        }
        boolean forbidden = tags.nofollow() && policy.settings.politeness().robots() && !response.isLocal();
        Consumer<WebUrl> sink =
                readsLinks && good && !forbidden ? follower(html, found, digest).andThen(listed) : listed;
        String refresh = Refresh.target(response.header("Refresh"));
        WebUrl refreshed = refresh == null ? null : url.resolve(refresh);
        if (refreshed != null) {
            sink.accept(refreshed);
        }
        boolean succeeded = own && response.status() / 100 == 2;
        if (html != null) {
            Predicate<String> isHeading =
                    id -> rendered != null && rendered.headingIds().contains(id);
            BiFunction<WebUrl, String, WebUrl> routed =
                    (link, reference) -> policy.withRoute(link, reference, isHeading);
            BiConsumer<WebUrl, String> links = (link, reference) -> sink.accept(routed.apply(link, reference));
            whole &= html.forEachLinkAsWritten(links);
            for (String reference : rendered == null ? List.<String>of() : rendered.navigations()) {
                WebUrl link = url.resolve(reference);
                if (link != null) {
                    links.accept(link, reference);
                }
            }
            whole &= html.forEachAsset(listed);
            describe(html, page);
            if (succeeded && readsLinks && policy.settings.output().audit()) {
                page.audit = guarded(
                        url, page, () -> AuditReader.read(html, url, response.isLocal() && rendered == null, routed));
                whole &= page.audit == null || !page.audit.cut();
            }
            whole &= !succeeded || extract(html, result);
        } else if (succeeded && policy.settings.output().documents() && response.isDownloaded() && page.error == null) {
            whole &= readDocument(result);
        }
        if (!whole) {
            markTooLarge(url, page);
        }
    }

    /** Offers what a page or style sheet embeds, and returns false if a limit left some out. */
    private boolean readEmbedded(PageResult result, LinkIntake.Links assets) {
        HtmlPage html = result.html();
        QueuedUrl entry = result.entry;
        String type = result.response.contentType();
        boolean whole = true;
        if (html != null) {
            whole = html.forEachAsset(assets);
            Kind kind = result.own ? Kind.FRAME : Kind.INNER_FRAME;
            html.forEachFrame(url -> {
                QueuedUrl frame =
                        QueuedUrl.of(url, kind, entry.depth() + 1, entry.url().toString());
                // One that the scope lets in is an ordinary link of an own page.
                if (result.own ? policy.refusalAsPage(frame) != null : entry.kind() == Kind.FRAME) {
                    result.intake.offer(frame);
                }
            });
        } else if (BodyDownloadPolicy.isCss(type)) {
            ByteBuffer css =
                    result.response.body().load(policy.settings.limits().maxBody());
            if (policy.settings.output().audit()
                    && policy.scope.reaches(entry.url().host())) {
                result.page.audit = AuditReader.readCss(
                        css.duplicate(),
                        type,
                        entry.url(),
                        result.response.body().memory());
            }
            whole = CssLinks.read(css, type, entry.url(), assets);
        }
        assets.flush();
        return whole;
    }

    /** Returns what takes a page's links. A signed-in crawl holds back those that the page marks as actions. */
    private Consumer<WebUrl> follower(@Nullable HtmlPage html, LinkIntake.Links found, @Nullable LinkDigest digest) {
        Set<WebUrl> actions = html != null && policy.signedIn.isInForce() ? html.actionLinks() : Set.of();
        Consumer<WebUrl> follow = actions.isEmpty()
                ? found
                : link -> {
                    if (actions.contains(link.withoutRoute()) && policy.signedIn.onlyReads(link)) {
                        found.holdAsUnsafe(link);
                    } else {
                        found.accept(link);
                    }
                };
        return digest == null ? follow : follow.andThen(digest);
    }

    /** Returns false if only its start could be read. */
    private boolean readDocument(PageResult result) {
        FetchResult response = result.response;
        if (!Documents.isOne(response.contentType(), response.body().start())) {
            return true;
        }
        try {
            Documents.Content content = documents.read(result.entry.url(), response.contentType(), response.body());
            result.page.title = content.title();
            result.page.text = content.text();
            result.mainText = content.mainText();
            result.page.markdown = content.markdown();
            if (content.error() != null) {
                result.page.fail(
                        FetchError.DECODE,
                        content.error() + (response.isTruncated() ? "; it was cut at limits.max_body" : ""));
            }
            return !content.cut();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void markTooLarge(WebUrl url, PageRecord page) {
        page.truncated = true;
        LOG.warn(
                "{} has more links than the limit for one page, or is too large to read in full; the rest is left out",
                url);
    }

    private static void describe(HtmlPage html, PageRecord page) {
        WebUrl canonical = html.canonical();
        page.canonical = canonical == null ? null : canonical.toString();
        page.charset = html.encoding().name();
        page.title = html.title();
    }

    /** Returns false if a limit left some out. */
    private boolean extract(HtmlPage html, PageResult result) {
        PageRecord page = result.page;
        WebUrl url = result.entry.url();
        Extractor.Content content = extractor == null
                ? null
                : guarded(url, page, () -> requireNonNull(extractor).read(html));
        if (content != null) {
            page.text = content.text();
            page.markdown = content.markdown();
            page.fields = content.fields();
            page.anchors = content.anchors();
            result.mainText = content.mainText();
            page.metadata = content.metadata();
        }
        return content == null || !content.cut();
    }

    /** Returns null for a response that is not HTML. */
    static @Nullable HtmlPage parse(PageResult result, UrlPolicy policy) {
        FetchResult response = result.response;
        RenderedPage rendered = result.rendered;
        WebUrl url = result.entry.url();
        ContentKind named = ContentKind.of(response.contentType());
        ContentKind kind = rendered != null
                ? ContentKind.HTML
                : named.isInDoubt() ? named.refine(response.body().start()) : named;
        Body source = rendered != null ? rendered.html() : response.body();
        // Servers often answer for a missing image or script with a page.
        boolean isStandIn = result.entry.kind() == Kind.ASSET && (!result.own || Assets.hasFileType(url));
        if (!kind.isPage()
                || isStandIn
                || source.length() == 0
                || (policy.settings.output().documents() && Documents.isPdf(source.start()))) {
            return null;
        }
        // One claim pays for the whole page, as a thread must not wait for memory in one while it holds some in
        // another.
        PageMemory.Claim memory = response.body().memory();
        ByteBuffer body = source.load(policy.settings.limits().maxBody(), memory);
        if (body.limit() < Math.min(source.length(), policy.settings.limits().maxBody())) {
            markTooLarge(url, result.page);
        }
        String type = rendered != null ? "text/html; charset=utf-8" : response.contentType();
        WebUrl address = rendered == null ? url : Objects.requireNonNullElse(WebUrl.parse(rendered.url()), url);
        boolean withAssets = (result.own || result.entry.kind().isFrame())
                && policy.settings.scope().assets();
        return guarded(
                url, result.page, () -> HtmlPage.read(body, kind, type, address, policy.agent, withAssets, memory));
    }

    /** Parsing touches nothing shared, so one page's fault need not end the crawl. */
    private static <T> @Nullable T guarded(WebUrl url, PageRecord page, Supplier<T> parsing) {
        try {
            return parsing.get();
        } catch (BoundedRegex.TooCostly e) {
            LOG.warn("{} could not be read: {}", url, e.getMessage());
            page.fail(FetchError.DECODE, String.valueOf(e.getMessage()));
            return null;
        } catch (RuntimeException | StackOverflowError e) {
            LOG.warn("{} could not be parsed", url, e);
            page.fail(
                    FetchError.DECODE, "the parser failed with " + e.getClass().getSimpleName());
            return null;
        }
    }
}
