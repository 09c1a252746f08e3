package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hop;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The request for {@code /sitemap.xml} that is made when robots.txt names no sitemap. Nobody has said that the file exists. So
 * it is asked for once, and any answer but a sitemap leaves no trace: it is no failure, no gap, and no sign of an outage or of a session's end.
 *
 * <p>Its queue entry is a sitemap's whose referrer is the origin's root. A sitemap that is named has another, or none.
 */
public final class GuessedSitemap {
    private static final String PATH = "/sitemap.xml";
    private static final Pattern NAMES_A_SITEMAP = Pattern.compile("(?i)sitemap|\\.xml(\\.gz)?$");

    private GuessedSitemap() {}

    /** Returns the entry for an origin, or null if it is no seed's or the limits leave no room for a page that it lists. */
    static @Nullable QueuedUrl of(String origin, UrlPolicy policy) {
        Settings.Limits limits = policy.settings.limits();
        boolean onlySeeds = limits.maxDepth() == 0 || Math.min(limits.maxPages(), limits.maxPagesPerHost()) <= 1;
        WebUrl url = WebUrl.restore(origin + PATH);
        return onlySeeds || !policy.scope.isSeedOrigin(url) ? null : QueuedUrl.of(url, Kind.SITEMAP, 0, origin + "/");
    }

    /** Returns whether a lease is for a guess, or for where one redirects. */
    public static boolean isAskedBy(Lease lease) {
        if (lease.purpose() != Lease.Purpose.QUEUED_URL || lease.entry().kind() != Kind.SITEMAP) {
            return false;
        }
        Hop first = lease.entry().firstHop();
        String origin = first.url().origin();
        return (origin + "/").equals(first.referrer()) && first.url().toString().equals(origin + PATH);
    }

    /** Returns whether a guess follows a redirect. A login or an error page on another site is not worth its robots.txt. */
    static boolean follows(WebUrl target, UrlPolicy policy) {
        return policy.scope.refusalAnywhere(target) == null
                && (policy.scope.isSeedOrigin(target)
                        || NAMES_A_SITEMAP.matcher(target.path()).find());
    }
}
