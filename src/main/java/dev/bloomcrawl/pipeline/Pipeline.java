package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.SitemapReader;
import dev.bloomcrawl.pipeline.parse.TreeNeed;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves one lease. Each stage hands its value to the next, or returns the {@link Outcome} that ends the lease. Thread-safe.
 *
 * <pre>
 * rules ─► fetch ─► sitemap? ─► steps ─► outputs ─► Done, or Redirect
 * </pre>
 */
public final class Pipeline {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final BodyRule SITEMAP_BODIES = BodyRule.successes(SitemapReader.MAX_BYTES);

    private final WorkerContext context;
    private final UrlPolicy policy;
    private final RobotsHandler robots;
    private final PageFetcher fetcher;
    private final List<Step> steps;
    private final SitemapHandler sitemaps;
    private final RedirectHandler redirects;
    private final LeaseEnder ender;
    private final ReferrerFirst referrerFirst = new ReferrerFirst();

    public Pipeline(WorkerContext context, RobotsHandler robots, PageFetcher fetcher, List<Step> steps) {
        this.context = context;
        this.policy = context.policy();
        this.robots = robots;
        this.fetcher = fetcher;
        this.steps = steps.stream().filter(Step::isOn).toList();
        this.sitemaps = new SitemapHandler(context);
        this.redirects = new RedirectHandler(context, robots, sitemaps);
        this.ender = new LeaseEnder(context);
    }

    /** Serves a lease and ends it. If this throws, the crawl must stop. */
    public void serve(Lease lease) {
        ender.end(
                lease,
                switch (lease.purpose()) {
                    case ROBOTS -> robots.fetch(lease);
                    case PROBE -> fetcher.probe(lease);
                    case QUEUED_URL ->
                        applyRules(lease).then(fetcher::fetch).finish(visit -> {
                            try (visit) {
                                return sitemaps.readIfSitemap(lease, visit)
                                        .then(page -> referrerFirst.run(page, () -> runSteps(lease, page)))
                                        .finish(page -> store(lease, page));
                            }
                        });
                });
    }

    /** The rules are applied again, as the user may have narrowed them since the URL was queued. */
    private Next<PageRequest> applyRules(Lease lease) {
        QueuedUrl entry = lease.entry();
        if (lease.linesGranted() < entry.linesOwed()) {
            return Next.end(redirects.cutShort(lease));
        }
        if (context.shard().promotions.isSuperseded(entry, policy)
                || context.shard().shortcuts.isSuperseded(entry, policy)) {
            return Next.end(new Outcome.Done(List.of(), null, Outcome.NO_CHANGES));
        }
        boolean needsRequest = lease.confirmedFailure() == null;
        SkipReason refusal = needsRequest ? robots.refusal(lease, entry) : null;
        if (refusal != null) {
            return Next.end(
                    GuessedSitemap.isAskedBy(lease)
                            ? sitemaps.giveUp(lease, refusal.description())
                            : refuse(lease, refusal));
        }
        FetchHistory before = policy.pass > 1 && entry.kind().hasLine()
                ? context.shard().store.history(policy.fingerprint(entry.url(), entry.kind()))
                : null;
        for (Step step : before == null && needsRequest ? steps : List.<Step>of()) {
            Outcome early = step.beforeRequest(entry);
            if (early != null) {
                return Next.end(early);
            }
        }
        boolean own = entry.kind() != Kind.SITEMAP && policy.isOwn(entry);
        BodyRule bodies = entry.kind() == Kind.SITEMAP
                ? SITEMAP_BODIES
                : new BodyDownloadPolicy(
                        policy.settings,
                        entry.depth() == 0,
                        own || entry.kind().isEmbedded(),
                        before != null && !before.hasValidator(),
                        context.output().wantsBodies());
        return Next.proceed(new PageRequest(lease, own, before, bodies, this::treeNeed, true));
    }

    /** Only one variant of a URL is queued. If a rule blocks it because of an ignored parameter, it is tried without. */
    private Outcome refuse(Lease lease, SkipReason reason) {
        QueuedUrl entry = lease.entry();
        WebUrl plain = policy.withoutIgnoredParameters(entry.url());
        QueuedUrl respelled =
                plain == null ? null : entry.redirectedTo(plain, entry.kind(), entry.referrer(), entry.chain());
        return respelled != null && robots.refusal(lease, respelled) == null
                ? Outcome.Redirect.to(respelled, Outcome.NO_CHANGES)
                : new Outcome.Hold(reason, Outcome.NO_CHANGES);
    }

    private TreeNeed treeNeed(Visit visit) {
        TreeNeed most = TreeNeed.NONE;
        for (Step step : steps) {
            TreeNeed need = step.treeNeed(visit);
            most = need.compareTo(most) > 0 ? need : most;
        }
        return most;
    }

    private Next<Visit> runSteps(Lease lease, Visit visit) {
        redirects.locate(visit);
        if (visit.entry.kind() == Kind.SITEMAP && !visit.page().has(Field.LOCATION)) {
            return Next.end(sitemaps.refuse(lease, visit.response));
        }
        Next<Visit> next = Next.proceed(visit);
        for (Step step : steps) {
            next = next.then(step::apply);
        }
        visit.releaseTree();
        return next;
    }

    private Outcome store(Lease lease, Visit visit) {
        Uncheck.accept(context.output()::stage, visit);
        PageRecord page = visit.page();
        if (page.has(Field.LOCATION)) {
            return redirects.follow(lease, visit);
        }
        if (page.has(Field.ERROR)) {
            String problem = page.url() + ": " + page.outcome();
            LOG.info("failed: {}", problem);
            visit.onCommit(commit -> commit.put(CrawlMetadata.LAST_PROBLEM, problem));
        }
        visit.onCommit(commit -> {
            commit.totals().add(Count.BODY_BYTES, Math.max(0, page.length()));
            commit.totals()
                    .add(
                            Count.CHALLENGES,
                            page.challenge() && visit.entry.kind().hasLine() ? 1 : 0);
        });
        return new Outcome.Done(visit.entry.chain(), visit.line(), visit::addTo);
    }
}
