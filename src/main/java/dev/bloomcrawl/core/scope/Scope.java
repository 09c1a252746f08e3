package dev.bloomcrawl.core.scope;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.config.Settings.ScopeMode;
import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which URLs belong to a crawl. Each seed gives a few <em>roots</em>, as in {@code example.org}, {@code
 * example.org/docs/} or {@code .example.org}; the caller keeps them, as there may be millions. Ports and schemes make no difference, but
 * to where secrets may go.
 */
public final class Scope {
    /** Holds even with {@code scope.traps} off. */
    private static final int MAX_LENGTH = 65_536;

    private final Settings.Scope settings;
    private final Predicate<String> isRoot;

    public Scope(Settings.Scope settings, Predicate<String> isRoot) {
        this.settings = settings;
        this.isRoot = isRoot;
    }

    /** Returns the roots that a seed adds. */
    public List<String> rootsOf(WebUrl seed) {
        String host = seed.host();
        List<String> roots = new ArrayList<>(List.of(host, seed.origin()));
        if (settings.mode() == ScopeMode.PREFIX) {
            roots.add(site(host) + folderOf(seed.path()));
        }
        String domain = domain(host);
        if (settings.mode() == ScopeMode.DOMAIN || !domain.equals("." + site(host))) {
            roots.add(domain);
        }
        return roots;
    }

    /** Returns whether a seed has this URL's scheme, host and port: with or without www, and perhaps as http for https. */
    public boolean isSeedOrigin(WebUrl url) {
        String origin = url.origin();
        String place = site(origin.substring(origin.indexOf("//") + 2));
        return Stream.of("http://", url.isHttps() ? "https://" : "http://")
                .anyMatch(scheme -> isRoot.test(scheme + place) || isRoot.test(scheme + "www." + place));
    }

    /** Returns whether a seed is in this registrable domain. */
    public boolean isSeedDomain(String domain) {
        return isSeedSite(domain) || isRoot.test("." + domain);
    }

    /** Returns whether a seed names exactly this host. */
    public boolean isSeedHost(String host) {
        return isRoot.test(host);
    }

    /** Returns whether a seed names this host, with or without www. */
    public boolean isSeedSite(String host) {
        return isSeedHost(host) || isSeedHost(host.startsWith("www.") ? site(host) : "www." + host);
    }

    /** Returns the rule that keeps out a link, or null if none does. */
    public @Nullable SkipReason refusalOfLink(WebUrl url) {
        SkipReason reason = refusalOfStart(url);
        return reason != null || settings.include().isEmpty()
                ? reason
                : judge(settings.include(), url, null, SkipReason.NOT_INCLUDED);
    }

    /** The same for a seed or its redirect, which must be let in to reach the pages that {@code include} names. */
    public @Nullable SkipReason refusalOfStart(WebUrl url) {
        SkipReason reason = refusalAnywhere(url);
        boolean undecided = reason == null || reason == SkipReason.COSTLY_PATTERN;
        return undecided && !isNearSeed(url) ? SkipReason.SCOPE : reason;
    }

    /** The same for a URL that may be on any host, as a sitemap may. */
    public @Nullable SkipReason refusalAnywhere(WebUrl url) {
        if (url.toString().length() > (settings.traps() ? Traps.MAX_LENGTH : MAX_LENGTH)) {
            return SkipReason.TOO_LONG;
        }
        if (settings.traps() && Traps.repeatsSegments(url)) {
            return SkipReason.TRAP;
        }
        return judge(settings.exclude(), url, SkipReason.EXCLUDED, null);
    }

    /** Returns whether {@code scope.exclude} matches a URL, or cannot decide. */
    public boolean isExcluded(WebUrl url) {
        return judge(settings.exclude(), url, SkipReason.EXCLUDED, null) != null;
    }

    /** Returns the number of the first pattern in {@code scope.first} that matches a URL, or -1. */
    public int firstMatch(WebUrl url) {
        for (int i = 0; i < settings.first().size(); i++) {
            if (judge(settings.first().subList(i, i + 1), url, null, SkipReason.NOT_INCLUDED) == null) {
                return i;
            }
        }
        return -1;
    }

    /** Says which patterns gave a URL {@link SkipReason#EXCLUDED} or {@link SkipReason#COSTLY_PATTERN}. */
    public String patternsBehind(SkipReason reason, WebUrl url) {
        StringJoiner found = new StringJoiner(" and ");
        boolean costly = reason == SkipReason.COSTLY_PATTERN;
        for (Pattern pattern : Stream.concat(
                        settings.exclude().stream(), settings.include().stream().filter(each -> costly))
                .toList()) {
            try {
                if (BoundedRegex.find(pattern, url.toString()) && !costly) {
                    found.add(pattern.pattern());
                }
            } catch (BoundedRegex.TooCostly e) {
                if (costly) {
                    found.add(e.getMessage());
                }
            }
        }
        return found.toString();
    }

    /** Returns whether pages on a host can be in scope at all. */
    public boolean reaches(String host) {
        return switch (settings.mode()) {
            case PREFIX, HOST -> isSeedSite(host);
            case DOMAIN -> isRoot.test(domain(host));
            case ANY -> true;
        };
    }

    /** Returns the narrowest mode in which a seed's crawl would reach a URL. */
    public static ScopeMode modeThatReaches(WebUrl seed, WebUrl url) {
        if (site(seed.host()).equals(site(url.host()))) {
            return ScopeMode.HOST;
        }
        return domain(seed.host()).equals(domain(url.host())) ? ScopeMode.DOMAIN : ScopeMode.ANY;
    }

    private boolean isNearSeed(WebUrl url) {
        String host = url.host();
        if (!reaches(host)) {
            return false;
        }
        if (settings.mode() != ScopeMode.PREFIX) {
            return true;
        }
        String path = Escapes.decode(url.path()) + "/";
        for (int slash = 0; slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (isRoot.test(site(host) + path.substring(0, slash + 1))) {
                return true;
            }
        }
        return false;
    }

    /** {@code /docs/}, {@code /docs} and {@code /docs/index.html} all give {@code /docs/}. */
    private static String folderOf(String escapedPath) {
        String path = Escapes.decode(escapedPath);
        int slash = path.lastIndexOf('/');
        boolean namesFile = slash == path.length() - 1 || path.substring(slash).matches(".*\\.[a-zA-Z]\\w*");
        return namesFile ? path.substring(0, slash + 1) : path + "/";
    }

    /** One pattern that matches decides, even if another could not. */
    private static @Nullable SkipReason judge(
            List<Pattern> patterns, WebUrl url, @Nullable SkipReason ifAny, @Nullable SkipReason ifNone) {
        boolean undecided = false;
        for (int i = 0; i < patterns.size(); i++) {
            try {
                if (BoundedRegex.find(patterns.get(i), url.toString())) {
                    return ifAny;
                }
            } catch (BoundedRegex.TooCostly e) {
                undecided = true;
            }
        }
        return undecided ? SkipReason.COSTLY_PATTERN : ifNone;
    }

    private static String site(String host) {
        return host.startsWith("www.") ? host.substring("www.".length()) : host;
    }

    private static String domain(String host) {
        return "." + Hosts.registrableDomain(host);
    }
}
