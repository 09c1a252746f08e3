package dev.bloomcrawl.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.CssLinks;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.Map;
import java.util.Set;

/** Offers a page's links to the crawl, and with {@code scope.assets} what it embeds. All are in the log when it returns. */
public record LinkStep(Settings settings) implements Step {
    /** The links that an earlier step has found to be actions. They are held back. */
    public static final Visit.Key<Set<WebUrl>> UNSAFE_LINKS = new Visit.Key<>("unsafe links");

    /** Set if the page links to a URL of its own origin that has a query. */
    public static final Visit.Key<Boolean> LINKS_TO_QUERIES = new Visit.Key<>("links to queries");

    @Override
    public Next<Visit> apply(Visit visit) {
        if (visit.policy.isOffline) {
            return Next.proceed(visit);
        }
        // An error page is not the resource, and its relative links lead to more errors without end.
        if (visit.isReadable() && visit.response.status() < 400) {
            boolean ownsLinks = visit.ownsLinks();
            // The assets go first, so a URL that is also a link becomes an asset.
            boolean embeds = settings.scope().assets()
                    && (visit.html() == null || ownsLinks || visit.entry.kind().isFrame());
            boolean whole = !embeds || offerEmbedded(visit);
            whole &= !ownsLinks || offerLinks(visit);
            if (!whole) {
                visit.markTooLarge();
            }
        }
        QueuedUrl entry = visit.entry;
        if (!visit.own
                && entry.kind() == Kind.PAGE
                && visit.page().status() / 100 == 2
                && ContentKind.of(visit.response.contentType()) != ContentKind.MEDIA) {
            // This outward page was only checked. A wider scope will need its links.
            QueuedUrl again = QueuedUrl.of(entry.url(), Kind.REVISIT, entry.depth(), entry.referrer());
            visit.onCommit(commit -> commit.hold(new HeldUrl(SkipReason.SCOPE, visit.fingerprint, true, again)));
        }
        return Next.proceed(visit);
    }

    private boolean forbidsFollowing(Visit visit) {
        return requireNonNull(visit.get(HeadStep.ROBOTS_TAGS)).nofollow()
                && settings.politeness().obeysNofollow()
                && !visit.response.isLocal();
    }

    /** Returns false if a limit left some out. */
    private boolean offerLinks(Visit visit) {
        LinkIntake.Links links = start(visit, Kind.PAGE);
        Set<WebUrl> unsafe = requireNonNullElse(visit.get(UNSAFE_LINKS), Set.of());
        HtmlPage html = visit.html();
        Map<String, Hint> hints = OtherLinks.withHints(visit, html == null ? Map.of() : html.hints());
        boolean nofollow = forbidsFollowing(visit);
        // Where a fragment can be a route, the bytes before it do not say which URL is meant.
        boolean isPlain = !nofollow && !settings.render().isOn();
        boolean whole = visit.forEachLinkUnless(isPlain ? links::countIfKnown : null, (link, reference) -> {
            Hint hint = hints.isEmpty() ? Hint.NONE : hints.getOrDefault(reference, Hint.NONE);
            if (link.hasQuery() && link.hasOriginOf(visit.entry.url())) {
                visit.put(LINKS_TO_QUERIES, true);
            }
            if (!unsafe.isEmpty() && unsafe.contains(link.withoutRoute())) {
                links.holdAsUnsafe(link);
            } else if (nofollow) {
                links.holdAsNofollow(link, hint);
            } else {
                links.accept(link, hint);
            }
        });
        links.flush();
        return whole;
    }

    /** Offers what a page or style sheet embeds, and returns false if a limit left some out. */
    private boolean offerEmbedded(Visit visit) {
        LinkIntake.Links assets = start(visit, Kind.ASSET);
        HtmlPage html = visit.html();
        QueuedUrl entry = visit.entry;
        String type = visit.response.contentType();
        boolean whole = true;
        if (html != null) {
            whole = html.forEachAsset(assets);
            Kind kind = visit.own ? Kind.FRAME : Kind.INNER_FRAME;
            html.forEachFrame(url -> {
                QueuedUrl frame =
                        QueuedUrl.of(url, kind, entry.depth() + 1, entry.url().toString());
                // One that the scope lets in is an ordinary link of an own page.
                if (visit.own ? visit.policy.refusalAsPage(frame) != null : entry.kind() == Kind.FRAME) {
                    visit.intake.offer(frame);
                }
            });
        } else if (ContentKind.isCss(type)) {
            whole = CssLinks.read(visit.response.body().load(settings.limits().maxBody()), type, entry.url(), assets);
        }
        whole &= OtherLinks.forEachAsset(visit, assets);
        assets.flush();
        return whole;
    }

    private static LinkIntake.Links start(Visit visit, Kind kind) {
        LinkIntake.Links links = visit.intake.linksOf(visit.entry.url(), kind, visit.entry.depth() + 1);
        visit.onCommit(commit -> links.addTo(commit.totals()));
        return links;
    }
}
