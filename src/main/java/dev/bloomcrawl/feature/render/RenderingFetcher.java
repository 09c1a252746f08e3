package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Evidence;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Outcome;
import dev.bloomcrawl.pipeline.PageFetcher;
import dev.bloomcrawl.pipeline.PageRequest;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.WorkerContext;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Gets a page through another fetcher, and then runs it in the browser if the settings or the page call for that. */
public final class RenderingFetcher implements PageFetcher {
    private static final Logger LOG = LoggerFactory.getLogger(RenderingFetcher.class);

    /** The requests of a page's scripts that got no good response. */
    public static final Visit.Key<List<FailedRequest>> FAILED_REQUESTS = new Visit.Key<>("failed requests");

    private final PageFetcher server;
    private final WorkerContext context;
    private final Rendering rendering;

    /** The URLs that still failed on some page's last try. No other page is tried again for them for a while. */
    private final LruCache<Long> givenUp = new LruCache<>(4096);

    public RenderingFetcher(PageFetcher server, Rendering rendering) {
        this.server = server;
        this.context = rendering.context();
        this.rendering = rendering;
    }

    @Override
    public Next<Visit> fetch(PageRequest request) {
        return server.fetch(request)
                .then(visit -> visit.closeUnless(() -> {
                    try {
                        return needsRendering(visit) ? render(request.lease(), visit) : Next.proceed(visit);
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                        throw new CancellationException("the crawl has ended");
                    }
                }));
    }

    @Override
    public Outcome probe(Lease lease) {
        return server.probe(lease);
    }

    private boolean needsRendering(Visit visit) {
        HtmlPage html = visit.isGoodPage() ? visit.html() : null;
        Settings.Render settings = context.settings().render();
        return html != null
                && (settings.mode() == Settings.RenderMode.ALWAYS
                        || settings.screenshots()
                        || visit.entry.url().hasRoute()
                        || html.looksLikeShell());
    }

    private Next<Visit> render(Lease lease, Visit visit) throws InterruptedException {
        WebUrl url = visit.entry.url();
        // The page's own requests need these slots, and may need this memory.
        context.shard().frontier.releaseSlots(lease);
        visit.forgetHtml();
        DataRequests requests = rendering.requestsOf(url);
        boolean wantsMedia = context.settings().output().warc()
                || context.settings().render().screenshots();
        try {
            visit.readAs(rendering.render(url, visit.response, wantsMedia, Map.of(), requests));
        } catch (RenderException e) {
            if (context.shard().frontier.isClosed()) {
                // The signal that stops the run may have reached the browser too, so the page stays queued.
                return Next.end(Outcome.GIVE_BACK);
            }
            visit.set(Field.RENDER_ERROR, e.getMessage());
        }
        List<FailedRequest> worthRetrying = requests.failures().stream()
                .filter(failed -> failed.isWorthRetrying() && !wasGivenUp(failed))
                .toList();
        if (!worthRetrying.isEmpty()
                && lease.attempts() < context.settings().fetch().retries()) {
            // A later good response must show that the origin is up before the last try.
            lease.showed(Evidence.FAILURE, worthRetrying.get(0).toString());
            return Next.end(Outcome.Retry.because(worthRetrying.get(0).toString()));
        }
        worthRetrying.forEach(failed -> givenUp.put(
                failed.url(), context.clock().now() + Duration.ofMinutes(10).toNanos(), 1));
        record(visit, judge(visit, requests));
        return Next.proceed(visit);
    }

    private boolean wasGivenUp(FailedRequest failed) {
        return context.clock().now() < Objects.requireNonNullElse(givenUp.get(failed.url()), 0L);
    }

    /**
     * Gives a page that may lack content a {@code render_error}, and returns the failed requests that count. Unless the
     * page is blank it stays rendered, for its links.
     */
    private List<FailedRequest> judge(Visit visit, DataRequests requests) {
        RenderedPage rendered = visit.rendered();
        List<FailedRequest> all = Stream.concat(requests.failures().stream(), requests.denied().stream())
                .toList();
        Optional<FailedRequest> essential =
                all.stream().filter(FailedRequest::essential).findFirst();
        if (rendered != null && rendered.isEmpty() && essential.isPresent() && hasNoLinks(visit)) {
            visit.set(Field.RENDER_ERROR, "it stayed empty, and " + essential.get());
            visit.readAs(null);
            return all;
        }
        // Many public pages ask who is signed in, and are whole when that is denied.
        List<FailedRequest> counted =
                context.policy().signedIn.sendsCredentials(visit.entry.url()) ? all : requests.failures();
        if (rendered != null) {
            visit.set(
                    Field.TRUNCATED,
                    visit.page().isTruncated()
                            || rendered.cut()
                            || rendered.html().isCut());
            counted.stream()
                    .filter(failed -> requests.failedForNow(failed, isStillAShell(visit)))
                    .findFirst()
                    .ifPresent(failed -> visit.set(Field.RENDER_ERROR, "it may lack content, as " + failed));
        }
        return counted;
    }

    private static void record(Visit visit, List<FailedRequest> failures) {
        visit.put(FAILED_REQUESTS, failures);
        if (visit.rendered() != null) {
            visit.set(Field.RENDERED, true);
            visit.count(Count.RENDERED);
        }
        if (visit.page().has(Field.RENDER_ERROR)) {
            visit.count(Count.RENDER_ERRORS);
            // After a denial the page is usually asked for again, with a new login.
            LOG.atLevel(failures.stream().anyMatch(FailedRequest::wasDenied) ? Level.INFO : Level.WARN)
                    .log(
                            "{} could not be rendered: {}",
                            visit.entry.url(),
                            visit.page().renderError());
        }
        if (!failures.isEmpty()) {
            visit.addGap(Gap.FAILED_REQUESTS);
        }
        if (!failures.isEmpty() || visit.before != null) {
            String first = failures.stream().limit(5).map(Object::toString).collect(Collectors.joining("\n"));
            visit.onCommit(commit -> commit.put(Topic.FAILED_REQUESTS.of(visit.fingerprint.hex()), first));
        }
    }

    private static boolean isStillAShell(Visit visit) {
        HtmlPage html = visit.html();
        return html == null || html.looksLikeShell();
    }

    private static boolean hasNoLinks(Visit visit) {
        HtmlPage html = visit.html();
        return html == null || !html.hasLinks();
    }
}
