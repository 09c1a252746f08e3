package dev.bloomcrawl.fetch;

import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.core.scope.Switches;
import dev.bloomcrawl.core.store.QueuedUrl;
import java.util.function.Predicate;
import okhttp3.Cookie;

/**
 * How one request uses the crawl's cookies.
 *
 * @param sends whether it is sent them
 * @param keeps tells which of those that its answer sets are kept
 */
public record CookieRule(boolean sends, Predicate<Cookie> keeps) {
    public static final CookieRule AS_A_BROWSER = new CookieRule(true, cookie -> true);

    /** Returns the rule for a queued URL. No link may change the pages that come after it, as their order is chance. */
    public static CookieRule of(QueuedUrl entry, SignedInScope signedIn) {
        if (entry.depth() == 0 || entry.kind() != QueuedUrl.Kind.PAGE) {
            return AS_A_BROWSER;
        }
        // Later hops of a redirect may be a site's test for cookies, and a user's session must go on.
        if (entry.chain().isEmpty() && Switches.isSwitch(entry) && !signedIn.sendsCredentials(entry.url())) {
            // The server might save the choice in the session that a cookie names.
            return new CookieRule(!Switches.namesPreference(entry.url()), cookie -> false);
        }
        return new CookieRule(true, cookie -> !Switches.savesChoice(entry.url(), cookie.name(), cookie.value()));
    }
}
