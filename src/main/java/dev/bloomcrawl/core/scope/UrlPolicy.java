package dev.bloomcrawl.core.scope;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.base.url.Canonicalizer;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Applies the settings and seeds to a URL: it gives the URL's fingerprint, and the rule that keeps it out, if any.
 * Thread-safe.
 */
public final class UrlPolicy {

    /** Only this many seeds are stored by URL. If robots.txt names a later one as a sitemap, it is just read twice. */
    private static final int SEEDS_KNOWN_BY_URL = 10_000;

    public final Settings settings;
    public final Scope scope;
    public final SignedInScope signedIn;

    /** The name by which robots.txt and robots tags address this crawler. */
    public final String agent;

    /** From 1. */
    public final long pass;

    /** The present pass reads saved bodies, and makes no request. */
    public final boolean isOffline;

    private final int settingsHash;

    private final Canonicalizer canonicalizer;
    private final ScopeRoots roots;
    private final AtomicLong seeds = new AtomicLong();

    public UrlPolicy(Settings settings, CommitLog log) {
        this(
                settings,
                ScopeRoots.in(log),
                log.totals().get(Count.RECRAWLS) + 1,
                "true".equals(log.metadata(CrawlMetadata.OFFLINE)));
    }

    /** Returns the rules as of a store's latest commit. No seed can be added to them. */
    public static UrlPolicy readOnly(Settings settings, Store store) {
        return new UrlPolicy(settings, new CommitLog(store, 0));
    }

    /** Returns a hash of the settings that decide what is taken from a page. Conditional requests are sent only while it is unchanged. */
    public int extractionSettingsHash(boolean ownPage) {
        return ownPage ? settingsHash : ~settingsHash;
    }

    /**
     * Returns a link with the route in its reference's fragment, if routes count as URLs here, and otherwise without any.
     *
     * @param isHeading tells the ids of the linking page's headings
     */
    public WebUrl withRoute(WebUrl link, String reference, Predicate<String> isHeading) {
        return settings.render().isOn() && reference.indexOf('#') >= 0 && scope.reaches(link.host())
                ? link.withRoute(reference, isHeading)
                : link.withoutRoute();
    }

    /** Returns whether {@code scope.keep} wants a page's content. A URL that is too much for a pattern is kept. */
    public boolean keeps(String url) {
        List<Pattern> patterns = settings.scope().keep();
        try {
            return patterns.isEmpty() || patterns.stream().anyMatch(pattern -> BoundedRegex.find(pattern, url));
        } catch (BoundedRegex.TooCostly e) {
            return true;
        }
    }

    /** Returns whether a URL is one of the first seeds. */
    public boolean isSeed(WebUrl url) {
        return roots.contains(url.toString());
    }

    public UrlPolicy(Settings settings, ScopeRoots roots, long pass) {
        this(settings, roots, pass, false);
    }

    private UrlPolicy(Settings settings, ScopeRoots roots, long pass, boolean isOffline) {
        this.isOffline = isOffline;
        this.settings = settings;
        this.roots = roots;
        this.pass = pass;
        this.settingsHash = (signature() + settings.contentKey()).hashCode();
        this.scope = new Scope(settings.scope(), roots::contains);
        this.signedIn = new SignedInScope(settings, scope);
        this.agent = settings.userAgent().split("[^\\w.-]", 2)[0].toLowerCase(Locale.ROOT);
        this.canonicalizer = new Canonicalizer(settings.scope().ignoreParams());
    }

    /**
     * A URL has one fingerprint as a page and another as a sitemap, so that one use cannot hide the other. A seed needs
     * only one, as it is read as whichever it turns out to be. A sitemap's differs in each pass, so it is read anew.
     */
    public Fingerprint fingerprint(WebUrl url, QueuedUrl.Kind kind) {
        return kind == QueuedUrl.Kind.SITEMAP && (pass > 1 || !roots.contains(url.toString()))
                ? Fingerprint.of("sitemap " + pass + " " + canonicalizer.canonical(url))
                : canonicalizer.fingerprint(url);
    }

    /** Returns a URL without its ignored parameters, or null if it has none. */
    public @Nullable WebUrl withoutIgnoredParameters(WebUrl url) {
        return canonicalizer.withoutIgnoredParameters(url);
    }

    /** Widens the scope to a seed. */
    public void addSeed(WebUrl seed) {
        if (seeds.incrementAndGet() <= SEEDS_KNOWN_BY_URL) {
            roots.add(seed.toString());
        }
        scope.rootsOf(seed).forEach(roots::add);
    }

    /** Returns the rule that keeps an entry out, robots.txt aside, or null if none does. */
    public @Nullable SkipReason refusal(QueuedUrl entry) {
        if (entry.depth() > 0 && signedIn.forbids(entry)) {
            return SkipReason.UNSAFE;
        }
        if (entry.kind() == QueuedUrl.Kind.SITEMAP) {
            return scope.refusalAnywhere(entry.url());
        }
        if (entry.kind().isEmbedded() && settings.scope().assets()) {
            return scope.refusalAnywhere(entry.url());
        }
        SkipReason reason = refusalAsPage(entry);
        return reason == SkipReason.SCOPE && settings.scope().checkExternal() && entry.depth() > 0 ? null : reason;
    }

    /** Returns whether a link is kept out by its host alone, and no other rule could have a say. It costs less than a fingerprint. */
    public boolean isPlainlyOutward(WebUrl url) {
        Settings.Scope rules = settings.scope();
        return !rules.checkExternal()
                && !rules.assets()
                && rules.exclude().isEmpty()
                && !signedIn.isInForce()
                && !scope.reaches(url.host());
    }

    /** Returns whether an entry that was let in is one of the crawl's own pages, and not just embedded or checked. */
    public boolean isOwn(QueuedUrl entry) {
        return !(settings.scope().assets() || settings.scope().checkExternal()) || refusalAsPage(entry) == null;
    }

    public @Nullable SkipReason refusalAsPage(QueuedUrl entry) {
        SkipReason reason = entry.depth() == 0 ? scope.refusalOfStart(entry.url()) : scope.refusalOfLink(entry.url());
        return reason == null && entry.depth() > settings.limits().maxDepth() ? SkipReason.DEPTH : reason;
    }

    /** Returns a text that changes whenever a held URL might be judged otherwise. */
    public String signature() {
        Settings.Scope rules = settings.scope();
        return List.of(
                        rules.mode(),
                        rules.include(),
                        rules.exclude(),
                        rules.traps(),
                        rules.assets(),
                        rules.checkExternal(),
                        settings.limits().maxDepth(),
                        settings.politeness().robots())
                + (rules.unsafeLinks() ? " unsafe" : "")
                + (settings.politeness().nofollow() ? "" : " follows");
    }
}
