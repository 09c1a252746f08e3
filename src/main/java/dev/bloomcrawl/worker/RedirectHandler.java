package dev.bloomcrawl.worker;

import dev.bloomcrawl.frontier.Frontier;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.scope.Scope;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.shard.LinkIntake;
import dev.bloomcrawl.shard.Shard;
import dev.bloomcrawl.store.FetchHistory;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.QueuedUrl.Hop;
import dev.bloomcrawl.store.QueuedUrl.Kind;
import dev.bloomcrawl.url.Fingerprint;
import dev.bloomcrawl.url.SkipReason;
import dev.bloomcrawl.url.WebUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows redirects by queueing their targets. A chain that stays on one origin remains one queue entry, and the lines
 * of its hops are written only when it ends. That is because it may return to a hop, whose line must then describe the
 * later response. When a chain leaves the origin its lines are written at once, as the other origin may never be
 * crawled.
 */
final class RedirectHandler {
    private static final Logger LOG = LoggerFactory.getLogger(RedirectHandler.class);

    private final UrlPolicy policy;
    private final Shard shard;
    private final LinkIntake intake;
    private final RobotsHandler robots;
    private final SitemapHandler sitemaps;
    private final WorkerContext context;

    RedirectHandler(WorkerContext context, RobotsHandler robots, SitemapHandler sitemaps) {
        this.context = context;
        this.policy = context.policy();
        this.shard = context.shard();
        this.intake = context.intake();
        this.robots = robots;
        this.sitemaps = sitemaps;
    }

    /** Ends a lease that was answered with a redirect. */
    void follow(Lease lease, PageResult result, WebUrl target) {
        PageRecord page = result.page;
        QueuedUrl entry = lease.entry();
        Fingerprint fingerprint = policy.fingerprint(target, entry.kind());
        List<Hop> chain = new ArrayList<>(entry.chain());
        chain.add(new Hop(entry.url(), entry.referrer(), null));
        List<Hop> visits = chain.stream()
                .filter(hop -> policy.fingerprint(hop.url(), entry.kind()).equals(fingerprint))
                .toList();
        page.location = target.toString();
        if (visits.size() > 1) {
            page.fail(FetchError.REDIRECT_LOOP, "the redirects go round in a circle");
        } else if (chain.size() > Frontier.MAX_REDIRECTS) {
            page.fail(FetchError.REDIRECT_LOOP, "more than " + Frontier.MAX_REDIRECTS + " redirects in a row");
        }
        context.stage(result);
        int earlier = visits.isEmpty() ? -1 : chain.indexOf(visits.get(0));
        chain.set(chain.size() - 1, new Hop(entry.url(), entry.referrer(), result.line()));
        if (page.error != null && entry.kind() == Kind.SITEMAP) {
            sitemaps.giveUp(lease, String.valueOf(page.errorDetail));
        } else if (page.error != null) {
            shard.finish(lease, chain, null, result::attachTo);
        } else if (earlier >= 0) {
            goBack(lease, result, chain, earlier, target);
        } else {
            goOn(lease, result, chain, target, fingerprint);
        }
    }

    /** Ends a lease whose chain owes more lines than the page limits now allow. It writes those that fit. */
    void cutShort(Lease lease) {
        QueuedUrl entry = lease.entry();
        List<Hop> written = entry.chain().stream()
                .filter(hop -> hop.line() != null)
                .limit(lease.linesGranted())
                .toList();
        List<Hop> rest = entry.chain().stream()
                .map(hop -> written.contains(hop) ? hop.withoutLine() : hop)
                .toList();
        QueuedUrl later = entry.redirectedTo(entry.url(), entry.kind(), entry.referrer(), rest);
        shard.finish(lease, written, null, commit -> shard.enqueue(commit, later));
    }

    private void goBack(Lease lease, PageResult result, List<Hop> chain, int earlier, WebUrl target) {
        QueuedUrl entry = lease.entry();
        Hop visit = chain.get(earlier);
        Kind kind = entry.kind() != Kind.SITEMAP && visit.line() == null ? Kind.REVISIT : kindOfTarget(entry);
        if (target.hasOriginOf(entry.url())
                && robots.refusal(lease, QueuedUrl.of(target, kind, entry.depth(), null)) != null) {
            // No later answer will come, so the redirect's own line stands.
            shard.finish(lease, chain, null, result::attachTo);
            return;
        }
        chain.set(earlier, visit.withoutLine());
        if (target.hasOriginOf(entry.url())) {
            stay(lease, result, entry.redirectedTo(target, kind, visit.referrer(), chain));
        } else {
            QueuedUrl next = entry.redirectedTo(target, kind, visit.referrer(), withoutLines(chain));
            shard.finish(lease, chain, null, commit -> {
                result.attachTo(commit);
                shard.enqueue(commit, next);
            });
        }
    }

    private void goOn(Lease lease, PageResult result, List<Hop> chain, WebUrl target, Fingerprint fingerprint) {
        QueuedUrl entry = lease.entry();
        Kind kind = kindOfTarget(entry);
        if (target.hasOriginOf(entry.url()) && mayLeadBack(result, fingerprint)) {
            stay(
                    lease,
                    result,
                    entry.redirectedTo(target, Kind.REVISIT, entry.url().toString(), chain));
            return;
        }
        String referrer = entry.url().toString();
        QueuedUrl next = entry.redirectedTo(target, kind, referrer, chain);
        if (target.hasOriginOf(entry.url())
                && intake.refusal(next) == null
                && (kind == Kind.SITEMAP || shard.frontier.reserveLine(lease))) {
            if (shard.seen.admit(fingerprint, commit -> {
                result.attachTo(commit);
                commit.rewrite(next);
            })) {
                shard.log.awaitRoom();
                shard.frontier.again(lease, next);
                return;
            }
        }
        SkipReason refusal = intake.offer(entry.redirectedTo(target, kind, referrer, withoutLines(chain)));
        if (refusal == SkipReason.SCOPE && entry.depth() == 0) {
            WebUrl seed = chain.get(0).url();
            LOG.warn(
                    "the seed {} redirects to {}, outside the scope; to follow it, use that as the seed or --set scope.mode={}",
                    seed,
                    target,
                    Scope.modeThatReaches(seed, target).name().toLowerCase(Locale.ROOT));
        }
        shard.finish(lease, chain, null, result::attachTo);
    }

    /**
     * Returns whether a redirect probably leads to a page that sets a cookie and sends us back. In a later pass that page
     * is already seen, so it must be fetched as a revisit.
     */
    private boolean mayLeadBack(PageResult result, Fingerprint target) {
        FetchHistory known =
                result.before != null && result.before.status() / 100 == 2 ? shard.store.history(target) : null;
        return known != null && known.status() / 100 == 3;
    }

    private void stay(Lease lease, PageResult result, QueuedUrl next) {
        shard.log.appendAndAwaitRoom(commit -> {
            result.attachTo(commit);
            commit.rewrite(next);
        });
        shard.frontier.again(lease, next);
    }

    private static Kind kindOfTarget(QueuedUrl entry) {
        return entry.kind() == Kind.REVISIT ? Kind.PAGE : entry.kind();
    }

    private static List<Hop> withoutLines(List<Hop> chain) {
        return chain.stream().map(Hop::withoutLine).toList();
    }
}
