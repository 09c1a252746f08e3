package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.core.store.QueuedUrl.Hop;
import dev.bloomcrawl.fetch.CookieRule;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.Visit;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import okhttp3.Cookie;

/** Follows up on a script that sets a cookie and then navigates, as a browser would. Thread-safe. */
final class Reloads {
    private static final int MOST_RELOADS = 2;

    private final Fetcher fetcher;
    private final LruCache<Integer> reloads = new LruCache<>(4096);

    Reloads(Fetcher fetcher) {
        this.fetcher = fetcher;
    }

    static boolean isOf(Visit visit, String navigation) {
        return visit.entry.url().withoutRoute().equals(WebUrl.parse(navigation));
    }

    /** Puts the page's new cookies into the jar if it navigates within its site, and returns whether to ask for it again. */
    boolean isWanted(Visit visit, RenderedPage rendered) {
        WebUrl url = visit.entry.url();
        List<WebUrl> targets = rendered.navigations().stream()
                .map(WebUrl::parse)
                .filter(target -> target != null && SignedInScope.isSameSite(url, target))
                .toList();
        if (targets.isEmpty()) {
            return false;
        }
        Set<String> namesBefore = cookieNames(url);
        CookieRule rule = CookieRule.of(visit.entry, visit.policy.signedIn);
        rendered.cookies().forEach(cookie -> fetcher.rememberCookie(url, cookie, rule.keeps()));
        boolean isBare = rendered.content() != RenderedPage.Content.FULL;
        if (isBare) {
            // A page that sends its visitor back is a hop of the redirect that led to it.
            visit.entry.chain().stream()
                    .map(Hop::url)
                    .filter(hop -> targets.contains(hop) && !hop.equals(url))
                    .findFirst()
                    .ifPresent(visit::redirectByScript);
        }
        // A page with content may reload on a timer, and its counters change their cookies each time.
        if (!targets.contains(url.withoutRoute()) || (!isBare && namesBefore.containsAll(cookieNames(url)))) {
            return false;
        }
        int done = Objects.requireNonNullElse(reloads.get(url.toString()), 0);
        reloads.put(url.toString(), done + 1, 1);
        return done < MOST_RELOADS;
    }

    private Set<String> cookieNames(WebUrl url) {
        return fetcher.cookiesForScripts(url).stream().map(Cookie::name).collect(Collectors.toSet());
    }
}
