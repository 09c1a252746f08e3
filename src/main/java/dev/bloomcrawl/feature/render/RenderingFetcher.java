package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.frontier.Evidence;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.feature.render.PageParts.Additions;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Outcome;
import dev.bloomcrawl.pipeline.PageFetcher;
import dev.bloomcrawl.pipeline.PageRequest;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.WorkerContext;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.ScriptProfile;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Gets a page through another fetcher, and then runs it in the browser if the settings, the page or its like call for that. */
public final class RenderingFetcher implements PageFetcher {
    /** The requests of a page's scripts that got no good response. */
    public static final Visit.Key<List<FailedRequest>> FAILED_REQUESTS = new Visit.Key<>("failed requests");

    private final PageFetcher server;
    private final WorkerContext context;
    private final Settings.Render settings;
    private final Rendering rendering;
    private final Sampler sampler;
    private final UnrenderedPages unrendered;
    private final Reloads reloads;
    private final @Nullable BoundedSelector click;

    /** The URLs that still failed on some page's last try. No other page is tried again for them for a while. */
    private final LruCache<Long> givenUp = new LruCache<>(4096);

    public RenderingFetcher(PageFetcher server, Rendering rendering) {
        this.server = server;
        this.context = rendering.context();
        this.settings = context.settings().render();
        this.rendering = rendering;
        this.sampler = new Sampler(context.shard().log, context.policy().pass);
        this.unrendered = new UnrenderedPages(context.shard());
        this.reloads = new Reloads(context.fetcher());
        this.click = settings.click() == null ? null : new BoundedSelector(settings.click());
    }

    @Override
    public Next<Visit> fetch(PageRequest request) {
        QueuedUrl entry = request.lease().entry();
        boolean needsBody = request.before() != null
                && unrendered.needsBody(context.policy().fingerprint(entry.url(), entry.kind()));
        return server.fetch(needsBody ? request.unconditional() : request)
                .then(visit -> visit.closeUnless(() -> {
                    try {
                        Outcome end = renderIfNeeded(request.lease(), visit);
                        return end == null ? Next.proceed(visit) : Next.end(end);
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

    /** Here and below, null means that the visit goes on. */
    private @Nullable Outcome renderIfNeeded(Lease lease, Visit visit) throws InterruptedException {
        HtmlPage html = visit.isGoodPage() ? visit.html() : null;
        if (html == null) {
            return null;
        }
        ScriptProfile scripts = html.scriptProfile();
        boolean isShell = html.looksLikeShell();
        RenderVerdict verdict = new RenderVerdict(
                visit,
                rendering.requestsOf(visit.entry.url()),
                new RenderVerdict.Sent(
                        scripts.runsScripts(), isShell, isShell && html.hasEmptyMountPoint(), html.textBytes()));
        if (!visit.entry.kind().hasLine() && unrendered.isRevisited(visit.fingerprint)) {
            return revisit(lease, verdict);
        }
        if (settings.mode() == Settings.RenderMode.ALWAYS
                || settings.screenshots()
                || visit.entry.url().hasRoute()
                || isShell
                || (scripts.runsScripts() && hasNamedButton(visit, html))) {
            return render(lease, verdict);
        }
        if (!scripts.runsScripts()) {
            return null;
        }
        boolean offersMore = html.offersMore();
        String family = sampler.familyOf(visit.entry.url(), scripts, offersMore);
        // The samples that this page may wait for need its slots, and may need its memory.
        makeRoom(lease, visit);
        return switch (sampler.choose(family, visit.earlierPage().isRendered())) {
            case RENDER -> render(lease, verdict);
            case SAMPLE -> sample(lease, verdict, family);
            case SKIP -> {
                unrendered.skipped(visit, family);
                if (offersMore
                        && settings.click() == null
                        && context.policy().signedIn.sendsCredentials(visit.entry.url())) {
                    visit.addGap(Gap.NOT_PRESSED);
                }
                yield null;
            }
        };
    }

    private boolean hasNamedButton(Visit visit, HtmlPage html) {
        return click != null && Boolean.TRUE.equals(visit.guarded(() -> html.has(click)));
    }

    private @Nullable Outcome render(Lease lease, RenderVerdict verdict) throws InterruptedException {
        Outcome end = runScripts(lease, verdict);
        if (end == null) {
            verdict.record(verdict.judge());
            unrendered.rendered(verdict.visit());
        }
        return end;
    }

    /** A sample to which nothing is added is read from the server's HTML, as the rest of its family is. */
    private @Nullable Outcome sample(Lease lease, RenderVerdict verdict, String family) throws InterruptedException {
        Visit visit = verdict.visit();
        Additions added = null;
        List<FailedRequest> failures = null;
        try {
            PageParts sent = PageParts.of(visit);
            Outcome end = runScripts(lease, verdict);
            if (end != null) {
                return end;
            }
            failures = verdict.judge();
            added = visit.rendered() == null ? null : sent.compareWith(visit, context.shard().seen::contains);
        } finally {
            boolean failed = failures != null && visit.page().has(Field.RENDER_ERROR);
            sampler.end(family, failed && (added == null || added.useful().isEmpty()) ? null : added, failed);
        }
        if (added != null
                && (!added.useful().isEmpty()
                        || settings.waitFor() != null
                        || visit.earlierPage().isRendered())) {
            unrendered.rendered(visit);
        } else {
            visit.readAs(null);
            unrendered.gainedNothing(visit);
        }
        verdict.record(failures);
        return null;
    }

    /** The page has its line already, so only its links can be mended. */
    private @Nullable Outcome revisit(Lease lease, RenderVerdict verdict) throws InterruptedException {
        Visit visit = verdict.visit();
        PageParts sent = PageParts.of(visit);
        Outcome end = runScripts(lease, verdict);
        if (end == null
                && (visit.rendered() == null
                        || sent.compareWith(visit, link -> true).hasText())) {
            visit.onCommit(commit -> commit.totals().add(Count.RENDERED_TOO_LATE, 1));
        }
        return end;
    }

    private void makeRoom(Lease lease, Visit visit) {
        context.shard().frontier.releaseSlots(lease);
        visit.forgetHtml();
    }

    private @Nullable Outcome runScripts(Lease lease, RenderVerdict verdict) throws InterruptedException {
        Visit visit = verdict.visit();
        makeRoom(lease, visit);
        try {
            RenderedPage rendered = rendering.read(visit.entry.url(), visit.response, verdict.requests());
            visit.readAs(rendered);
            if (reloads.isWanted(visit, rendered)) {
                return Outcome.GIVE_BACK;
            }
        } catch (RenderException e) {
            if (context.shard().frontier.isClosed()) {
                // The signal that stops the run may have reached the browser too, so the page stays queued.
                return Outcome.GIVE_BACK;
            }
            visit.set(Field.RENDER_ERROR, e.getMessage());
        }
        List<FailedRequest> worthRetrying = verdict.requests().failures().stream()
                .filter(failed -> failed.isWorthRetrying() && !wasGivenUp(failed))
                .toList();
        if (!worthRetrying.isEmpty()
                && lease.attempts() < context.settings().fetch().retries()) {
            // A later good response must show that the origin is up before the last try.
            lease.showed(Evidence.FAILURE, worthRetrying.get(0).toString());
            return Outcome.Retry.because(worthRetrying.get(0).toString());
        }
        worthRetrying.forEach(failed -> givenUp.put(
                failed.url(), context.clock().now() + Duration.ofMinutes(10).toNanos(), 1));
        return null;
    }

    private boolean wasGivenUp(FailedRequest failed) {
        return context.clock().now() < Objects.requireNonNullElse(givenUp.get(failed.url()), 0L);
    }
}
