package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.model.Page;
import dev.bloomcrawl.pipeline.LinkListStep;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import okhttp3.Headers;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/** A page together with its response, for a program's callback. It stays valid after the response has been closed. */
final class CallbackPage extends PageRecord implements Page, AutoCloseable {
    private final QueuedUrl entry;
    private final Headers headers;
    private final UrlPolicy policy;
    private final ByteBuffer body;
    private final boolean bodyIsCut;
    private final @Nullable HtmlPage html;
    private @Nullable Document document;
    private @Nullable LinkIntake intake;

    CallbackPage(Visit visit) {
        super(completed(visit));
        this.entry = visit.entry;
        this.headers = visit.response.allHeaders();
        this.html = visit.page().challenge() ? null : visit.html();
        this.body = visit.response.body().load(Integer.MAX_VALUE);
        this.bodyIsCut = body.limit() < visit.response.body().length();
        this.intake = visit.intake;
        this.policy = visit.policy;
    }

    /** A callback gets the links whether or not they are stored, and after a 304 the content that it confirms. */
    private static PageRecord completed(Visit visit) {
        PageRecord page = visit.page();
        if (page.status() == 304 && visit.before != null) {
            return visit.earlierPage().taking(field -> field.kind == Field.Kind.REQUEST, page);
        }
        return page.has(Field.LINKS) || !visit.isReadable()
                ? page
                : page.with(Field.LINKS, LinkListStep.linksOf(visit, () -> {}));
    }

    @Override
    public @Nullable String header(String name) {
        return headers.get(name);
    }

    @Override
    public Map<String, List<String>> headers() {
        return headers.toMultimap();
    }

    @Override
    public byte[] body() {
        byte[] copy = new byte[body.limit()];
        body.get(0, copy);
        return copy;
    }

    @Override
    public boolean isTruncated() {
        return super.isTruncated() || bodyIsCut;
    }

    @Override
    public synchronized Document document() {
        if (document == null) {
            document = html == null ? Document.createShell(url()) : html.wholeDocument();
        }
        return document;
    }

    @Override
    public synchronized void follow(String link) {
        if (intake == null) {
            throw new IllegalStateException(
                    "follow works only until the callback returns; after that, use Crawler.add");
        }
        WebUrl url = entry.url().resolve(link);
        try {
            if (url != null) {
                intake.offer(QueuedUrl.of(
                        policy.withRoute(url, link, id -> false), QueuedUrl.Kind.PAGE, depth() + 1, url()));
            }
        } catch (CancellationException crawlHasEnded) {
            // Then this page will not be committed either.
        }
    }

    @Override
    public synchronized void close() {
        intake = null;
    }
}
