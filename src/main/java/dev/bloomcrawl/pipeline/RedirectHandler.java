package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Frontier;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.scope.Scope;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hop;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.pipeline.page.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    RedirectHandler(WorkerContext context, RobotsHandler robots, SitemapHandler sitemaps) {
        this.policy = context.policy();
        this.shard = context.shard();
        this.intake = context.intake();
        this.robots = robots;
        this.sitemaps = sitemaps;
    }

    /** Gives a redirect's page its {@code location}, or the error of one that leads nowhere. */
    void locate(Visit visit) {
        String location = visit.isReadable() ? visit.redirect() : null;
        WebUrl url = visit.entry.url();
        WebUrl resolved = location == null ? null : url.resolve(location);
        if (location == null || resolved == null) {
            if (location != null) {
                visit.fail(FetchError.PROTOCOL, "the redirect's Location is not an http(s) URL");
            }
            return;
        }
        // As in a browser, a Location without a fragment keeps that of the request.
        WebUrl target = policy.withRoute(resolved, location.contains("#") ? location : url.route(), id -> false);
        visit.set(Field.LOCATION, target.toString());
        if (hopsTo(target, visit).size() > 1) {
            visit.fail(FetchError.REDIRECT_LOOP, "the redirects go round in a circle");
        } else if (visit.entry.chain().size() >= Frontier.MAX_REDIRECTS) {
            visit.fail(FetchError.REDIRECT_LOOP, "more than " + Frontier.MAX_REDIRECTS + " redirects in a row");
        }
    }

    /** Goes on from a page that has a {@code location}. */
    Outcome follow(Lease lease, Visit visit) {
        QueuedUrl entry = lease.entry();
        WebUrl target = WebUrl.restore(visit.page().text(Field.LOCATION));
        List<Hop> chain = new ArrayList<>(entry.chain());
        chain.add(new Hop(entry.url(), entry.referrer(), visit.line()));
        if (visit.page().has(Field.ERROR)) {
            return entry.kind() == Kind.SITEMAP
                    ? sitemaps.giveUp(lease, visit.page().text(Field.ERROR_DETAIL))
                    : new Outcome.Done(chain, null, visit::addTo);
        }
        if (GuessedSitemap.isAskedBy(lease) && !GuessedSitemap.follows(target, policy)) {
            return sitemaps.giveUp(lease, "it redirects to " + target);
        }
        List<Integer> earlier = hopsTo(target, visit);
        return earlier.isEmpty()
                ? goOn(lease, visit, chain, target)
                : goBack(lease, visit, chain, earlier.get(0), target);
    }

    /** Returns the places in a chain at which it asked for a URL. The present request is the last place. */
    private List<Integer> hopsTo(WebUrl target, Visit visit) {
        QueuedUrl entry = visit.entry;
        Fingerprint wanted = policy.fingerprint(target, entry.kind());
        List<WebUrl> asked = Stream.concat(entry.chain().stream().map(Hop::url), Stream.of(entry.url()))
                .toList();
        return IntStream.range(0, asked.size())
                .filter(i -> policy.fingerprint(asked.get(i), entry.kind()).equals(wanted))
                .boxed()
                .toList();
    }

    /** For a lease whose chain owes more lines than the page limits now allow. It writes those that fit. */
    Outcome cutShort(Lease lease) {
        QueuedUrl entry = lease.entry();
        List<Hop> written = entry.chain().stream()
                .filter(hop -> hop.line() != null)
                .limit(lease.linesGranted())
                .toList();
        List<Hop> rest = entry.chain().stream()
                .map(hop -> written.contains(hop) ? hop.withoutLine() : hop)
                .toList();
        QueuedUrl later = entry.redirectedTo(entry.url(), entry.kind(), entry.referrer(), rest);
        return new Outcome.Done(written, null, commit -> shard.enqueue(commit, later));
    }

    private Outcome goBack(Lease lease, Visit visit, List<Hop> chain, int earlier, WebUrl target) {
        QueuedUrl entry = lease.entry();
        Hop first = chain.get(earlier);
        Kind kind = entry.kind() != Kind.SITEMAP && first.line() == null ? Kind.REVISIT : kindOfTarget(entry);
        if (target.hasOriginOf(entry.url())
                && robots.refusal(lease, QueuedUrl.of(target, kind, entry.depth(), null)) != null) {
            // No later answer will come, so the redirect's own line stands.
            return new Outcome.Done(chain, null, visit::addTo);
        }
        chain.set(earlier, first.withoutLine());
        if (target.hasOriginOf(entry.url())) {
            return Outcome.Redirect.to(entry.redirectedTo(target, kind, first.referrer(), chain), visit::addTo);
        } else {
            QueuedUrl next = entry.redirectedTo(target, kind, first.referrer(), withoutLines(chain));
            return new Outcome.Done(chain, null, commit -> {
                visit.addTo(commit);
                shard.enqueue(commit, next);
            });
        }
    }

    private Outcome goOn(Lease lease, Visit visit, List<Hop> chain, WebUrl target) {
        QueuedUrl entry = lease.entry();
        Fingerprint fingerprint = policy.fingerprint(target, entry.kind());
        Kind kind = kindOfTarget(entry);
        if (target.hasOriginOf(entry.url()) && mayLeadBack(visit, fingerprint)) {
            return Outcome.Redirect.to(
                    entry.redirectedTo(target, Kind.REVISIT, entry.url().toString(), chain), visit::addTo);
        }
        String referrer = entry.url().toString();
        QueuedUrl next = entry.redirectedTo(target, kind, referrer, chain);
        if (target.hasOriginOf(entry.url())
                && intake.refusal(next) == null
                && (kind == Kind.SITEMAP || shard.frontier.reserveLine(lease))) {
            // The rewrite must be one change with the admission, or a crash could leave a URL seen and not queued.
            if (shard.seen.admit(
                    fingerprint, Outcome.Redirect.to(next, visit::addTo).changes())) {
                return new Outcome.Redirect(next, Outcome.NO_CHANGES);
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
        return new Outcome.Done(chain, null, visit::addTo);
    }

    /**
     * Returns whether a redirect probably leads to a page that sets a cookie and sends us back. In a later pass that page
     * is already seen, so it must be fetched as a revisit.
     */
    private boolean mayLeadBack(Visit visit, Fingerprint target) {
        FetchHistory known =
                visit.before != null && visit.before.status() / 100 == 2 ? shard.store.history(target) : null;
        return known != null && known.status() / 100 == 3;
    }

    private static Kind kindOfTarget(QueuedUrl entry) {
        return entry.kind() == Kind.REVISIT ? Kind.PAGE : entry.kind();
    }

    private static List<Hop> withoutLines(List<Hop> chain) {
        return chain.stream().map(Hop::withoutLine).toList();
    }
}
