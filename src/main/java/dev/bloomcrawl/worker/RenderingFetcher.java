package dev.bloomcrawl.worker;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.render.PageToRender;
import dev.bloomcrawl.render.RenderException;
import dev.bloomcrawl.render.RenderedPage;
import dev.bloomcrawl.url.WebUrl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Gets a page through another fetcher, and then runs it in the browser if the settings or the page call for that. */
final class RenderingFetcher implements PageFetcher {
    private static final Logger LOG = LoggerFactory.getLogger(RenderingFetcher.class);

    private final PageFetcher server;
    private final WorkerContext context;
    private final RetryingFetcher retries;
    private final SideRequests sideRequests;

    /** The URLs that still failed on some page's last try. No other page is tried again for them for a while. */
    private final LruCache<Long> givenUp = new LruCache<>(4096);

    RenderingFetcher(PageFetcher server, WorkerContext context, RetryingFetcher retries, SideRequests sideRequests) {
        this.server = server;
        this.context = context;
        this.retries = retries;
        this.sideRequests = sideRequests;
    }

    @Override
    public @Nullable PageResult fetch(PageRequest request) {
        PageResult result = server.fetch(request);
        if (result == null || !needsRendering(result)) {
            return result;
        }
        boolean done = false;
        try {
            done = render(request.lease(), result);
            return done ? result : null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the crawl has ended");
        } finally {
            if (!done) {
                result.close();
            }
        }
    }

    private boolean needsRendering(PageResult result) {
        HtmlPage html = result.isGoodPage() ? result.html() : null;
        Settings.Render settings = context.settings().render();
        return html != null
                && (settings.mode() == Settings.RenderMode.ALWAYS
                        || settings.screenshots()
                        || result.entry.url().hasRoute()
                        || html.looksLikeShell());
    }

    /** Returns false if it has ended the lease, so that the page is tried again. */
    private boolean render(Lease lease, PageResult result) throws InterruptedException {
        WebUrl url = result.entry.url();
        // The page's own requests need these slots, and may need this memory.
        context.shard().frontier.releaseSlots(lease);
        result.forgetHtml();
        PageResources resources =
                new PageResources(context, sideRequests, context.helpers().cache(), url);
        DataRequests data = new DataRequests(resources, url);
        boolean wantsMedia = context.settings().output().warc()
                || context.settings().render().screenshots();
        try {
            result.rendered = context.helpers()
                    .renderer()
                    .render(new PageToRender(
                            url,
                            result.response,
                            context.fetcher().cookiesForScripts(url),
                            wantsMedia,
                            Map.of(),
                            data));
        } catch (RenderException e) {
            if (context.shard().frontier.isClosed()) {
                // The signal that stops the run may have reached the browser too, so the page stays queued.
                context.shard().frontier.again(lease, lease.entry());
                return false;
            }
            result.page.renderError = e.getMessage();
        }
        List<PageResources.Miss> worthRetrying = resources.misses.stream()
                .filter(miss -> miss.mayPass() && !wasGivenUp(miss))
                .toList();
        if (!worthRetrying.isEmpty()
                && retries.tryAgainFor(lease, worthRetrying.get(0).toString())) {
            return false;
        }
        worthRetrying.forEach(miss -> givenUp.put(
                miss.url(), context.clock().now() + Duration.ofMinutes(10).toNanos(), 1));
        conclude(result, List.copyOf(resources.misses), data);
        return true;
    }

    private boolean wasGivenUp(PageResources.Miss miss) {
        return context.clock().now() < Objects.requireNonNullElse(givenUp.get(miss.url()), 0L);
    }

    /** Gives a page that may lack content a {@code render_error}. Unless it is blank it stays rendered, for its links. */
    private void conclude(PageResult result, List<PageResources.Miss> failed, DataRequests data) {
        PageRecord page = result.page;
        RenderedPage rendered = result.rendered;
        List<PageResources.Miss> misses =
                Stream.concat(failed.stream(), data.denied().stream()).toList();
        Optional<PageResources.Miss> essential =
                misses.stream().filter(PageResources.Miss::essential).findFirst();
        if (rendered != null && rendered.isEmpty() && essential.isPresent() && hasNoLinks(result)) {
            result.misses = misses;
            page.renderError = "it stayed empty, and " + essential.get();
            result.dropRendered();
        } else {
            // Many public pages ask who is signed in, and are whole when that is denied.
            result.misses = context.policy().signedIn.sendsCredentials(result.entry.url()) ? misses : failed;
            if (rendered != null) {
                page.truncated |= rendered.cut() || rendered.html().isCut();
                result.misses.stream()
                        .filter(miss -> data.failedForNow(miss, isStillAShell(result)))
                        .findFirst()
                        .ifPresent(miss -> page.renderError = "it may lack content, as " + miss);
            }
        }
        page.rendered = result.rendered != null;
        if (page.renderError != null) {
            // After a denial the page is usually asked for again, with a new login.
            LOG.atLevel(result.misses.stream().anyMatch(DataRequests::wasDenied) ? Level.INFO : Level.WARN)
                    .log("{} could not be rendered: {}", result.entry.url(), page.renderError);
        }
    }

    private static boolean isStillAShell(PageResult result) {
        HtmlPage html = result.html();
        return html == null || html.looksLikeShell();
    }

    private static boolean hasNoLinks(PageResult result) {
        HtmlPage html = result.html();
        return html == null || !html.hasLinks();
    }
}
