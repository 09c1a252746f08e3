package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.Answer;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.ContentKind;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.parse.Refresh;
import dev.bloomcrawl.parse.RobotsTags;
import dev.bloomcrawl.url.WebUrl;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads an answer's headers and body into its record, and passes on the links that may be followed. */
final class PageReader {
    private static final Logger LOG = LoggerFactory.getLogger(PageReader.class);

    private final Rules rules;

    PageReader(Rules rules) {
        this.rules = rules;
    }

    void read(WebUrl url, Answer answer, PageRecord page, Consumer<WebUrl> follow) {
        HtmlPage html = parse(url, answer, page);
        RobotsTags tags = html == null ? new RobotsTags(rules.agent) : html.robots();
        answer.headers("X-Robots-Tag").forEach(tags::addHeader);
        page.noindex = tags.noindex();
        // An error page is not the resource, and its relative links lead to more errors without end.
        boolean followed = answer.status() < 400
                && !(tags.nofollow() && rules.settings.politeness().robots());
        Consumer<WebUrl> sink = followed ? follow : link -> {};
        if (html != null && rules.settings.output().links()) {
            sink = sink.andThen(new LinkList(page, answer.body()));
        }
        String refresh = Refresh.target(answer.header("Refresh"));
        WebUrl refreshed = refresh == null ? null : url.resolve(refresh);
        if (refreshed != null) {
            sink.accept(refreshed);
        }
        if (html != null) {
            WebUrl canonical = html.canonical();
            page.canonical = canonical == null ? null : canonical.toString();
            page.charset = html.encoding().name();
            page.title = html.title();
            if (!html.forEachLink(sink)) {
                page.truncated = true;
                LOG.warn(
                        "{} has more links than the limit for one page, or is too large to parse in this heap; the rest is left out",
                        url);
            }
        }
    }

    private @Nullable HtmlPage parse(WebUrl url, Answer answer, PageRecord page) {
        ContentKind kind = ContentKind.of(answer.contentType());
        kind = kind.isInDoubt() ? kind.refine(answer.body().start()) : kind;
        if (!kind.isPage() || answer.body().length() == 0) {
            return null;
        }
        ByteBuffer body = answer.body().load(rules.settings.limits().maxBody());
        if (body.limit() < answer.body().length()) {
            page.length = body.limit();
            page.truncated = true;
        }
        try {
            return HtmlPage.read(body, kind, answer.contentType(), url, rules.agent);
        } catch (RuntimeException | StackOverflowError e) {
            // Parsing touches nothing shared, so one page's fault need not end the crawl.
            LOG.warn("{} could not be parsed", url, e);
            page.fail(
                    FetchError.DECODE, "the parser failed with " + e.getClass().getSimpleName());
            return null;
        }
    }
}
