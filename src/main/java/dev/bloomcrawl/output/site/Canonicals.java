package dev.bloomcrawl.output.site;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import org.jspecify.annotations.Nullable;

/**
 * Reads what pages say about being indexed: their canonical URLs and noindex. What holds for a whole origin says
 * nothing about one of its pages. A staging site names the real site in all its pages, and a private one is noindex
 * throughout.
 */
final class Canonicals {
    private final UrlStates states;

    /** Counts of live pages: by origin, and by origin and either "indexable" or the other origin that they name. */
    private final TextTable counts;

    Canonicals(UrlStates states, ScratchTable table) {
        this.states = states;
        this.counts = new TextTable(table, "origins");
        states.forEach(this::count);
    }

    /** Returns the key of the URL that a live page names as canonical, after any redirects, or null if it names none. */
    @Nullable
    String keyNamedBy(UrlState page) {
        String canonical = requireNonNull(page.content()).canonical();
        if (canonical.isEmpty() || canonical.equals(page.url())) {
            return canonical.isEmpty() ? null : page.key();
        }
        WebUrl own = WebUrl.restore(page.url());
        WebUrl named = WebUrl.restore(canonical);
        // A route's page names the document that all routes share.
        if (own.hasRoute() && states.keyOf(own.withoutRoute().toString()).equals(states.keyOf(canonical))) {
            return page.key();
        }
        boolean isAlias = !named.hasOriginOf(own) && !isLive(canonical) && standsFor(own, named);
        return states.keyOf(states.follow(isAlias ? own.origin() + canonical.substring(named.pathStart()) : canonical));
    }

    /** Returns whether a live page says that it is a copy of a page on another site, which the crawl lacks. */
    boolean belongsElsewhere(UrlState page) {
        String canonical = requireNonNull(page.content()).canonical();
        WebUrl own = WebUrl.restore(page.url());
        if (canonical.isEmpty() || WebUrl.restore(canonical).hasOriginOf(own)) {
            return false;
        }
        return !isLive(canonical) && !standsFor(own, WebUrl.restore(canonical));
    }

    /** Returns whether a live page is noindex, on an origin whose other pages are not all so. */
    boolean isSingledOut(UrlState page) {
        return requireNonNull(page.content()).noindex()
                && counts.count(TextTable.join(WebUrl.restore(page.url()).origin(), "indexable")) > 0;
    }

    private boolean isLive(String url) {
        UrlState end = states.endOf(url);
        return end != null && end.isLive();
    }

    /** Returns whether an origin is another address of the one that it names. */
    private boolean standsFor(WebUrl own, WebUrl named) {
        return own.host().replaceFirst("^www\\.", "").equals(named.host().replaceFirst("^www\\.", ""))
                || 2 * counts.count(TextTable.join(own.origin(), named.origin())) > counts.count(own.origin());
    }

    private void count(UrlState page) {
        if (!page.isLive()) {
            return;
        }
        UrlState.Content content = requireNonNull(page.content());
        String origin = WebUrl.restore(page.url()).origin();
        counts.increment(origin);
        if (!content.noindex()) {
            counts.increment(TextTable.join(origin, "indexable"));
        }
        String named = content.canonical().isEmpty()
                ? origin
                : WebUrl.restore(content.canonical()).origin();
        if (!named.equals(origin)) {
            counts.increment(TextTable.join(origin, named));
        }
    }
}
