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
import dev.bloomcrawl.core.store.Store;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the best that was said of a URL after its admission, as its entry tells only of the first way to it. So no guess holds
 * back a URL that a sitemap, a seed or a redirect names later, and one that a plain link names is not judged as an alternate. Thread-safe.
 */
public final class VouchedUrls {
    private static final MetadataKey ANY_ALTERNATE = Topic.VOUCHED.of("any");

    private final CommitLog log;
    /** The URLs for which a further plain link changes nothing, so that it costs no look-up. */
    private final RecentFingerprints settled = new RecentFingerprints(1 << 16);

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
        return store.history(url) == null && !Hint.WANTED.name().equals(store.metadata(Topic.VOUCHED.of(url.hex())));
    }

    /** For the commit that admits an entry. */
    void admitted(Commit commit, Fingerprint url, QueuedUrl entry) {
        if (entry.referrer() == null && entry.kind() == QueuedUrl.Kind.PAGE) {
            // So that a seed which is given again is not taken for new.
            commit.put(Topic.VOUCHED.of(url.hex()), Hint.WANTED.name());
        } else if (entry.hint() == Hint.ALTERNATE && !entry.isBeyondGuesses()) {
            hasAlternates = true;
            commit.put(ANY_ALTERNATE, "yes");
            commit.put(Topic.VOUCHED.of(url.hex()), Hint.ALTERNATE.name());
        }
    }

    /** Returns whether a plain link to a known URL may say something new. */
    boolean mayCare(Fingerprint url) {
        return hasAlternates && !settled.contains(url);
    }

    /** Takes note of another way to a URL that was admitted before. */
    void foundAgain(Fingerprint url, Hint hint) {
        if (hint.isBeyondGuesses()) {
            if (hintOf(log, url) != Hint.WANTED && log.history(url) == null) {
                log.append(commit -> vouch(commit, url, Hint.WANTED));
            }
        } else if (hint != Hint.ALTERNATE && mayCare(url)) {
            if (hintOf(log, url) == Hint.ALTERNATE) {
                // Asked again under the log's lock, so that a sitemap's word is not overwritten.
                log.append(commit -> {
                    if (hintOf(log, url) == Hint.ALTERNATE) {
                        vouch(commit, url, Hint.NONE);
                    }
                });
            }
            settled.add(url);
        }
    }

    /** The URL may be held already, or be about to be. */
    private static void vouch(Commit commit, Fingerprint url, Hint hint) {
        commit.put(Topic.VOUCHED.of(url.hex()), hint.name());
        commit.put(CrawlMetadata.RELEASE_DUE, hint + " " + url.hex());
    }

    private static @Nullable Hint hintOf(CommitLog log, Fingerprint url) {
        String name = log.metadata(Topic.VOUCHED.of(url.hex()));
        return name == null ? null : Hint.valueOf(name);
    }
}
