package dev.bloomcrawl.worker;

import dev.bloomcrawl.duplicates.LinkDigest;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.PageAudit;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.SitemapKind;
import dev.bloomcrawl.parse.SitemapReader;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.shard.LinkIntake;
import dev.bloomcrawl.shard.Shard;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.CrawlMetadata;
import dev.bloomcrawl.store.FetchHistory;
import dev.bloomcrawl.store.HeldUrl;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.QueuedUrl.Kind;
import dev.bloomcrawl.url.SkipReason;
import dev.bloomcrawl.url.WebUrl;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves one lease: it checks the rules, gets the page, offers its links, gives it to the outputs and finishes it.
 * Thread-safe.
 */
public final class UrlProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(UrlProcessor.class);
    private static final BodyRule SITEMAP_BODIES = BodyRule.successes(SitemapReader.MAX_BYTES);

    private final UrlPolicy policy;
    private final Shard shard;
    private final LinkIntake intake;
    private final WorkerContext context;
    private final RetryingFetcher requests;
    private final PageFetcher pageFetcher;
    private final RobotsHandler robots;
    private final RedirectHandler redirects;
    private final SitemapHandler sitemaps;
    private final PageReader pages;
    private final CopyDetector copies;

    public UrlProcessor(WorkerContext context) {
        this.context = context;
        this.policy = context.policy();
        this.shard = context.shard();
        this.intake = context.intake();
        this.requests = new RetryingFetcher(context);
        this.robots = new RobotsHandler(policy, shard, requests, intake);
        this.pageFetcher = context.pageFetcher(requests, new SideRequests(context, robots));
        this.copies = new CopyDetector(context);
        this.sitemaps = new SitemapHandler(shard, intake);
        this.redirects = new RedirectHandler(context, robots, sitemaps);
        this.pages = new PageReader(policy, context.helpers().pdfs());
    }

    /** Serves a lease and ends it. If this throws, the crawl must stop. */
    public void serve(Lease lease) {

        switch (lease.purpose()) {
            case ROBOTS -> robots.fetch(lease);
            case PROBE -> requests.probe(lease, robots.allowedProbe(lease));
            case QUEUED_URL -> visit(lease);
        }
    }

    private void visit(Lease lease) {
        QueuedUrl entry = lease.entry();
        if (lease.linesGranted() < entry.linesOwed()) {
            redirects.cutShort(lease);
            return;
        }
        // The rules are checked again, as the user may have narrowed them since the URL was queued.

        SkipReason refusal = lease.confirmedFailure() != null ? null : robots.refusal(lease, entry);
        if (refusal != null) {
            refuse(lease, refusal);
            return;
        }
        FetchHistory before = policy.pass > 1 && entry.kind().hasLine()
                ? shard.store.history(policy.fingerprint(entry.url(), entry.kind()))
                : null;
        if (before == null && lease.confirmedFailure() == null && copies.holdsBack(entry)) {
            hold(lease, SkipReason.DUPLICATE, commit -> {});
            return;
        }
        boolean own = entry.kind() != Kind.SITEMAP && policy.isOwn(entry);
        BodyDownloadPolicy bodies = new BodyDownloadPolicy(
                policy.settings,
                entry.depth() == 0,
                own || entry.kind().isEmbedded(),
                before != null && !before.hasValidator(),
                context.output().wantsBodies());
        try (PageResult result = pageFetcher.fetch(
                new PageRequest(lease, own, before, entry.kind() == Kind.SITEMAP ? SITEMAP_BODIES : bodies))) {
            if (result != null && !readAsSitemap(lease, result.response)) {
                use(lease, result);
            }
        }
    }

    private void refuse(Lease lease, SkipReason reason) {
        QueuedUrl entry = lease.entry();
        // Only one variant of a URL is queued. If a rule blocks it because of an ignored parameter, try it without.

        WebUrl plain = policy.withoutIgnoredParameters(entry.url());
        QueuedUrl respelled =
                plain == null ? null : entry.redirectedTo(plain, entry.kind(), entry.referrer(), entry.chain());
        if (respelled != null && robots.refusal(lease, respelled) == null) {
            shard.log.appendAndAwaitRoom(commit -> commit.rewrite(respelled));
            shard.frontier.again(lease, respelled);
        } else {
            hold(lease, reason, commit -> {});
        }
    }

    private void hold(Lease lease, SkipReason reason, Consumer<Commit> more) {
        QueuedUrl entry = lease.entry();
        QueuedUrl bare = QueuedUrl.of(entry.url(), entry.kind(), entry.depth(), entry.referrer());
        HeldUrl held = new HeldUrl(reason, policy.fingerprint(entry.url(), entry.kind()), true, bare);
        shard.finish(lease, entry.chain(), null, commit -> {
            commit.hold(held);
            commit.totals().skip(reason, 1);
            more.accept(commit);
        });
    }

    /** Reads the response as a sitemap if it is one, and returns whether it did. That ends the lease. */
    private boolean readAsSitemap(Lease lease, FetchResult response) {
        QueuedUrl entry = lease.entry();
        if (entry.kind() != Kind.SITEMAP && entry.depth() > 0) {
            return false;
        }
        if (response.status() / 100 == 2 && response.botCheck() == null) {
            context.fetcher()
                    .gunzip(
                            response,
                            SitemapReader.MAX_BYTES,
                            SitemapKind.PROLOGUE,
                            start -> SitemapKind.of(start) != null);
            SitemapKind kind = SitemapKind.of(response.body().start(SitemapKind.PROLOGUE));
            if (kind != null) {
                sitemaps.read(lease, response, kind);
                return true;
            }
        }
        // A seed may be as long as a sitemap. This one is no sitemap, so the usual limit applies.

        response.body().cutTo(policy.settings.limits().maxBody());
        return false;
    }

    private void use(Lease lease, PageResult result) {
        String location = result.isStandIn ? null : result.response.redirect();
        WebUrl target = location == null ? null : lease.url().resolve(location);
        if (location != null && target != null) {
            copies.forget(result);
            if (policy.settings.output().audit() && location.contains("#")) {
                result.page.audit = PageAudit.ofRedirect(location.substring(location.indexOf('#') + 1));
            }
            // As in a browser, a Location without a fragment keeps that of the request.
            redirects.follow(
                    lease,
                    result,
                    policy.withRoute(
                            target,
                            location.contains("#") ? location : lease.url().route(),
                            id -> false));
            return;
        }
        if (location != null) {
            result.page.fail(FetchError.PROTOCOL, "the redirect's Location is not an http(s) URL");
        }
        if (result.entry.kind() == Kind.SITEMAP) {
            sitemaps.refuse(lease, result.response);
        } else {
            finishPage(lease, result);
        }
    }

    private void finishPage(Lease lease, PageResult result) {
        QueuedUrl entry = result.entry;
        PageRecord page = result.page;
        LinkIntake.Links links = intake.linksOf(entry.url(), Kind.PAGE, entry.depth() + 1);
        LinkIntake.Links assets =
                policy.settings.scope().assets() ? intake.linksOf(entry.url(), Kind.ASSET, entry.depth() + 1) : null;
        LinkDigest digest = copies.linkDigestOf(result);
        if (!result.isStandIn) {
            pages.read(result, links, digest, assets);
        }
        copies.compare(result, digest);
        links.flush();
        if (copies.waitsForOriginal(result)) {

            hold(
                    lease,
                    SkipReason.DUPLICATE,
                    commit -> commit.put(CrawlMetadata.RELEASE_DUE, entry.url().toString()));
            return;
        }
        context.stage(result);
        String problem = page.error == null ? null : entry.url() + ": " + page.error.label() + ": " + page.errorDetail;
        if (problem != null) {
            LOG.info("failed: {}", problem);
        }
        shard.finish(lease, entry.chain(), result.line(), commit -> {
            result.attachTo(commit);
            links.addTo(commit.totals());
            if (assets != null) {
                assets.addTo(commit.totals());
            }
            result.countIn(commit);

            if (result.isUnreadPage()) {
                // A wider scope will need its links.
                commit.hold(new HeldUrl(
                        SkipReason.SCOPE,
                        result.fingerprint,
                        true,
                        QueuedUrl.of(entry.url(), Kind.REVISIT, entry.depth(), entry.referrer())));
            }
            if (problem != null) {
                commit.put(CrawlMetadata.LAST_PROBLEM, problem);
            }
        });
    }
}
