package dev.bloomcrawl.engine;

import dev.bloomcrawl.frontier.CommitLog;
import dev.bloomcrawl.settings.Settings;
import dev.bloomcrawl.store.Note.Topic;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.Canonicalizer;
import dev.bloomcrawl.url.Fingerprint;
import dev.bloomcrawl.url.Scope;
import dev.bloomcrawl.url.SkipReason;
import dev.bloomcrawl.url.WebUrl;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the settings and seeds say about a URL: which URL it is, and whether it belongs. Thread-safe. */
final class Rules {
    private static final int CACHED_ROOTS = 16_384;
    private static final int LONGEST_CACHED_ROOT = 300;

    /** A later seed that robots.txt also names as a sitemap is merely read twice. */
    private static final int SEEDS_KNOWN_BY_URL = 10_000;

    final Settings settings;
    final Scope scope;

    /** The name by which robots.txt and robots tags address this crawler. */
    final String agent;

    /** From 1. */
    final long pass;

    /** A hash of the settings that decide what is taken from a page. While they stay, a 304 can stand for it. */
    final int reading;

    private final Canonicalizer canonicalizer;
    private final CommitLog log;
    private final Map<String, Boolean> roots = new ConcurrentHashMap<>();
    private long seeds;

    Rules(Settings settings, CommitLog log) {
        this.settings = settings;
        this.log = log;
        this.pass = log.totals().get(Count.RECRAWLS) + 1;
        Settings.Output output = settings.output();
        this.reading = (signature()
                        + List.of(
                                output.links(),
                                output.text(),
                                output.markdown(),
                                String.valueOf(output.content()),
                                output.warc(),
                                output.files(),
                                settings.limits().maxBody(),
                                output.extract().stream()
                                        .map(field -> field.name() + field.selector() + field.attribute() + field.all())
                                        .toList()))
                .hashCode();
        this.scope = new Scope(settings.scope(), this::isRoot);
        this.agent = settings.userAgent().split("[^\\w.-]", 2)[0].toLowerCase(Locale.ROOT);
        this.canonicalizer = new Canonicalizer(settings.scope().ignoreParams());
    }

    /**
     * A URL is remembered apart as a page and as a sitemap, so that neither use can hide the other. A seed is read as
     * whichever it turns out to be, so once is enough for it. Each pass reads the sitemaps anew.
     */
    Fingerprint fingerprint(WebUrl url, QueuedUrl.Kind kind) {
        return kind == QueuedUrl.Kind.SITEMAP && (pass > 1 || !isRoot(url.toString()))
                ? Fingerprint.of("sitemap " + pass + " " + canonicalizer.canonical(url))
                : canonicalizer.fingerprint(url);
    }

    /** Returns a URL without its ignored parameters, or null if it has none. */
    @Nullable
    WebUrl withoutIgnoredParameters(WebUrl url) {
        return canonicalizer.withoutIgnoredParameters(url);
    }

    /** Widens the scope to a seed. Only before the workers start. */
    void addSeed(WebUrl seed) {
        if (++seeds <= SEEDS_KNOWN_BY_URL) {
            log.put(Topic.ROOT.of(seed.toString()), "");
        }
        for (String root : scope.rootsOf(seed)) {
            if (!Boolean.TRUE.equals(roots.get(root))) {
                log.put(Topic.ROOT.of(root), "");
                cache(root, true);
            }
        }
    }

    /** Returns the rule that keeps an entry out, robots.txt aside, or null if none does. */
    @Nullable
    SkipReason refusal(QueuedUrl entry) {
        if (entry.kind() == QueuedUrl.Kind.SITEMAP) {
            return scope.refusalAnywhere(entry.url());
        }
        if (entry.kind() == QueuedUrl.Kind.ASSET && settings.scope().assets()) {
            return scope.refusalAnywhere(entry.url());
        }
        SkipReason reason = refusalAsPage(entry);
        return reason == SkipReason.SCOPE && settings.scope().checkExternal() && entry.depth() > 0 ? null : reason;
    }

    /** Returns whether an entry that was let in is one of the crawl's own pages, and not just embedded or checked. */
    boolean isOwn(QueuedUrl entry) {
        return !(settings.scope().assets() || settings.scope().checkExternal()) || refusalAsPage(entry) == null;
    }

    @Nullable
    SkipReason refusalAsPage(QueuedUrl entry) {
        SkipReason reason = entry.depth() == 0 ? scope.refusalOfStart(entry.url()) : scope.refusalOfLink(entry.url());
        return reason == null && entry.depth() > settings.limits().maxDepth() ? SkipReason.DEPTH : reason;
    }

    /** Returns a text that changes whenever a held URL might be judged otherwise. */
    String signature() {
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
                .toString();
    }

    private boolean isRoot(String root) {
        Boolean known = roots.get(root);
        if (known == null) {
            known = log.note(Topic.ROOT.of(root)) != null;
            cache(root, known);
        }
        return known;
    }

    private void cache(String root, boolean isRoot) {
        if (roots.size() >= CACHED_ROOTS) {
            roots.clear();
        }
        if (root.length() <= LONGEST_CACHED_ROOT) {
            roots.put(root, isRoot);
        }
    }
}
