package dev.bloomcrawl.worker;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.extract.Extractor;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.ContentKind;
import dev.bloomcrawl.parse.CssLinks;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.parse.Refresh;
import dev.bloomcrawl.parse.RobotsTags;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.shard.LinkIntake;
import dev.bloomcrawl.url.BoundedRegex;
import dev.bloomcrawl.url.WebUrl;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Parses a response. It fills in the page's record, and passes on the links that may be followed. */
final class PageReader {
    private static final Logger LOG = LoggerFactory.getLogger(PageReader.class);

    private final UrlPolicy policy;
    private final @Nullable Extractor extractor;

    PageReader(UrlPolicy policy) {
        this.policy = policy;
        this.extractor = Extractor.of(policy.settings.output());
    }

    /**
     * Reads a response.
     *
     * @param assets takes the embedded URLs, or is null. It is flushed first, so a URL that is also a link becomes an asset
     */
    void read(PageResult result, Consumer<WebUrl> follow, LinkIntake.@Nullable Links assets) {
        boolean own = result.own;
        FetchResult response = result.response;
        PageRecord page = result.page;
        WebUrl url = result.entry.url();
        HtmlPage html = parse(url, response, page, own && assets != null);
        result.html = html;
        RobotsTags tags = html == null ? new RobotsTags(policy.agent) : html.robots();
        response.headers("X-Robots-Tag").forEach(tags::addHeader);
        page.noindex = tags.noindex();
        Consumer<WebUrl> listed =
                html != null && own && policy.settings.output().links()
                        ? new LinksFieldCollector(page, response.body().memory())
                        : link -> {};
        // An error page is not the resource, and its relative links lead to more errors without end.
        boolean good = response.status() < 400;
        boolean whole = true;
        if (assets != null && good) {
            whole = html != null
                    ? html.forEachAsset(assets)
                    : !BodyDownloadPolicy.isCss(response.contentType())
                            || CssLinks.read(
                                    response.body()
                                            .load(policy.settings.limits().maxBody()),
                                    response.contentType(),
                                    url,
                                    assets);
            assets.flush();
        }
        boolean followed =
                own && good && !(tags.nofollow() && policy.settings.politeness().robots());
        Consumer<WebUrl> sink = followed ? follow.andThen(listed) : listed;
        String refresh = Refresh.target(response.header("Refresh"));
        WebUrl refreshed = refresh == null ? null : url.resolve(refresh);
        if (refreshed != null) {
            sink.accept(refreshed);
        }
        if (html != null) {
            whole &= html.forEachLink(sink);
            whole &= html.forEachAsset(listed);
            describe(html, page);
            whole &= !own || response.status() / 100 != 2 || extract(html, page, url);
        }
        if (!whole) {
            markTooLarge(url, page);
        }
    }

    private static void markTooLarge(WebUrl url, PageRecord page) {
        page.truncated = true;
        LOG.warn(
                "{} has more links than the limit for one page, or is too large to parse in this heap; the rest is left out",
                url);
    }

    private static void describe(HtmlPage html, PageRecord page) {
        WebUrl canonical = html.canonical();
        page.canonical = canonical == null ? null : canonical.toString();
        page.charset = html.encoding().name();
        page.title = html.title();
    }

    /** Returns false if a limit left some out. */
    private boolean extract(HtmlPage html, PageRecord page, WebUrl url) {
        Extractor.Content content = extractor == null
                ? null
                : guarded(url, page, () -> requireNonNull(extractor).read(html));
        if (content != null) {
            page.text = content.text();
            page.markdown = content.markdown();
            page.fields = content.fields();
        }
        return content == null || !content.cut();
    }

    private @Nullable HtmlPage parse(WebUrl url, FetchResult response, PageRecord page, boolean withAssets) {
        ContentKind named = ContentKind.of(response.contentType());
        ContentKind kind = named.isInDoubt() ? named.refine(response.body().start()) : named;
        if (!kind.isPage() || response.body().length() == 0) {
            return null;
        }
        ByteBuffer body = response.body().load(policy.settings.limits().maxBody());
        if (body.limit() < response.body().length()) {
            markTooLarge(url, page);
        }
        return guarded(
                url,
                page,
                () -> HtmlPage.read(
                        body,
                        kind,
                        response.contentType(),
                        url,
                        policy.agent,
                        withAssets,
                        response.body().memory()));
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
