package dev.bloomcrawl.sink;

import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.model.Page;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.shard.LinkIntake;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.url.WebUrl;
import dev.bloomcrawl.worker.PageResult;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import okhttp3.Headers;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/** The {@link Page} that a program's callback is given. It stays valid after the response has been closed. */
final class CallbackPage implements Page, AutoCloseable {
    private final QueuedUrl entry;
    private final int status;
    private final @Nullable FetchError error;
    private final boolean truncated;
    private final Headers headers;
    private final UrlPolicy policy;
    private final ByteBuffer body;
    private final @Nullable HtmlPage html;
    private @Nullable Document document;
    private @Nullable LinkIntake intake;

    CallbackPage(PageResult result) {
        this.entry = result.entry;
        this.status = result.page.status;
        this.error = result.page.error;

        this.headers = result.response.allHeaders();
        this.html = result.page.challenge ? null : result.html();
        this.body = result.response.body().load(Integer.MAX_VALUE);
        this.truncated =
                result.page.truncated || body.limit() < result.response.body().length();

        this.intake = result.intake;
        this.policy = result.policy;
    }

    @Override
    public String url() {
        return entry.url().toString();
    }

    @Override
    public int depth() {
        return entry.depth();
    }

    @Override
    public @Nullable String referrer() {
        return entry.referrer();
    }

    @Override
    public int status() {
        return status;
    }

    @Override
    public @Nullable FetchError error() {
        return error;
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
        return truncated;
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

    @Override
    public String toString() {
        return (error == null ? String.valueOf(status) : error.label()) + " " + url();
    }
}
