package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.frontier.RecentFingerprints;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Store;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the best that was said of a URL, as its entry tells only of the first way to it. So no guess holds back a URL that is
 * later embedded, or named by a sitemap, a seed or a redirect. And an alternate that a page also links to is judged as a link.
 * Thread-safe.
 */
public final class VouchedUrls {
    private static final MetadataKey ANY_ALTERNATE = Topic.VOUCHED.of("any");

    private final CommitLog log;

    /** The URLs that were linked to lately, and those that were wanted. The same again costs no look-up. */
    private final RecentFingerprints linked = new RecentFingerprints(1 << 16);

    private final RecentFingerprints wanted = new RecentFingerprints(1 << 14);
    private volatile boolean hasAlternates;

    VouchedUrls(CommitLog log) {
        this.log = log;
        hasAlternates = log.metadata(ANY_ALTERNATE) != null;
    }

    /** Returns an entry with the best hint that its URL has had. */
    public static QueuedUrl withBestHint(CommitLog log, Fingerprint url, QueuedUrl entry) {
        Hint best = hintOf(log, url);
        return best == Hint.WANTED || (best == Hint.NONE && entry.hint() == Hint.ALTERNATE)
                ? entry.withHint(best)
                : entry;
    }

    /** Returns whether a guess could keep a known URL from being fetched. */
    public static boolean isOpenToGuesses(Store store, Fingerprint url) {
        return store.history(url) == null && !Hint.WANTED.name().equals(store.metadata(keyOf(url)));
    }

    /** For the commit that admits an entry. */
    void admitted(Commit commit, Fingerprint url, QueuedUrl entry) {
        if (entry.referrer() == null && entry.kind() == Kind.PAGE) {
            // So that a seed which is given again is not taken for new.
            commit.put(keyOf(url), Hint.WANTED.name());
        } else if (entry.hint() == Hint.ALTERNATE && !entry.isBeyondGuesses()) {
            hasAlternates = true;
            commit.put(ANY_ALTERNATE, "yes");
            commit.put(keyOf(url), Hint.ALTERNATE.name());
        }
    }

    /** Returns whether a plain link to a known URL may say something new. */
    boolean mayCare(Fingerprint url) {
        return hasAlternates && !linked.contains(url);
    }

    /** Takes note of another way to a URL that was admitted before. */
    void foundAgain(Fingerprint url, Kind kind, Hint hint) {
        if (kind.isEmbedded() || (kind == Kind.PAGE && hint.isBeyondGuesses())) {
            want(url);
        } else if (kind == Kind.PAGE && hint != Hint.ALTERNATE && mayCare(url)) {
            link(url);
        }
    }

    private void want(Fingerprint url) {
        if (!wanted.contains(url)) {
            if (log.history(url) == null && hintOf(log, url) != Hint.WANTED) {
                log.append(commit -> vouch(commit, url, Hint.WANTED));
            }
            // The cache is updated last. A page that finds the URL there is then committed after the write above.
            wanted.add(url);
        }
    }

    private void link(Fingerprint url) {
        if (hintOf(log, url) == Hint.ALTERNATE) {
            // Asked again under the log's lock, so that a better hint is not overwritten.
            log.append(commit -> {
                if (hintOf(log, url) == Hint.ALTERNATE) {
                    vouch(commit, url, Hint.NONE);
                }
            });
        }
        linked.add(url);
    }

    /** The URL may be held already, or be about to be. */
    private static void vouch(Commit commit, Fingerprint url, Hint hint) {
        commit.put(keyOf(url), hint.name());
        commit.put(CrawlMetadata.RELEASE_DUE, hint + " " + url.hex());
    }

    private static @Nullable Hint hintOf(CommitLog log, Fingerprint url) {
        String name = log.metadata(keyOf(url));
        return name == null ? null : Hint.valueOf(name);
    }

    private static MetadataKey keyOf(Fingerprint url) {
        return Topic.VOUCHED.of(url.hex());
    }
}
