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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the best that was said of a URL, as its entry tells only of the first way to it. So no guess holds back a URL that is
 * later embedded, or named by a sitemap, a seed or a redirect. And one that has both a doubtful and a plain link is judged by the plain
 * one. Thread-safe.
 */
public final class VouchedUrls {
    private static final MetadataKey ANY_DOUBTFUL = Topic.VOUCHED.of("any");
    private static final List<Hint> WORST_FIRST =
            List.of(Hint.ALTERNATE, Hint.NOFOLLOW, Hint.NONE, Hint.WANTED, Hint.AGAIN);

    private final CommitLog log;

    /** The URLs that were plainly linked to lately, and those that were wanted. The same again costs no look-up. */
    private final RecentFingerprints linked = new RecentFingerprints(1 << 16);

    private final RecentFingerprints wanted = new RecentFingerprints(1 << 14);
    private volatile boolean hasDoubtful;

    public VouchedUrls(CommitLog log) {
        this.log = log;
        hasDoubtful = log.metadata(ANY_DOUBTFUL) != null;
    }

    /** Returns whether a guess could keep a known URL from being fetched. */
    static boolean isOpenToGuesses(Store store, Fingerprint url) {
        return store.history(url) == null && !Hint.WANTED.name().equals(store.metadata(keyOf(url)));
    }

    /** Returns an entry with the best hint that its URL has had. */
    public QueuedUrl withBestHint(Fingerprint url, QueuedUrl entry) {
        Hint best = hintOf(url);
        return best != null && isBetter(best, entry.hint()) ? entry.withHint(best) : entry;
    }

    /** For the commit in which a guess holds an entry. Its URL is judged again if it gets a better hint, or has got one meanwhile. */
    public void held(Commit commit, Fingerprint url, QueuedUrl judged) {
        commit.put(heldKeyOf(url), "yes");
        if (withBestHint(url, judged).hint() != judged.hint()) {
            commit.put(CrawlMetadata.RELEASE_DUE, url.hex());
        }
    }

    /** For the commit that admits an entry. Nofollow matters to a guess only on a URL with a query. */
    void admitted(Commit commit, Fingerprint url, QueuedUrl entry) {
        boolean isDoubtful = entry.hint() == Hint.ALTERNATE
                || (entry.hint() == Hint.NOFOLLOW && entry.url().hasQuery());
        if (entry.referrer() == null && entry.kind() == Kind.PAGE) {
            // So that a seed which is given again is not taken for new.
            commit.put(keyOf(url), Hint.WANTED.name());
        } else if (isDoubtful && !entry.isBeyondGuesses()) {
            hasDoubtful = true;
            commit.put(ANY_DOUBTFUL, "yes");
            commit.put(keyOf(url), entry.hint().name());
        }
    }

    /** Returns whether a link to a known URL may say something new. */
    boolean mayCare(Fingerprint url) {
        return hasDoubtful && !linked.contains(url);
    }

    /** Takes note of another way to a URL. */
    void foundAgain(Fingerprint url, QueuedUrl entry) {
        foundAgain(url, entry.kind(), entry.isBeyondGuesses() ? Hint.WANTED : entry.hint());
    }

    void foundAgain(Fingerprint url, Kind kind, Hint hint) {
        if (kind.isEmbedded() || (kind == Kind.PAGE && hint.isBeyondGuesses())) {
            want(url);
        } else if (kind == Kind.PAGE && hint != Hint.ALTERNATE && mayCare(url)) {
            link(url, hint);
        }
    }

    private void want(Fingerprint url) {
        if (!wanted.contains(url)) {
            if (log.history(url) == null && hintOf(url) != Hint.WANTED) {
                log.append(commit -> vouch(commit, url, Hint.WANTED));
            }
            // The cache is updated last. A page that finds the URL there is then committed after the write above.
            wanted.add(url);
        }
    }

    private void link(Fingerprint url, Hint hint) {
        if (improves(url, hint)) {
            // Asked again under the log's lock, so that a better hint is not overwritten.
            log.append(commit -> {
                if (improves(url, hint)) {
                    vouch(commit, url, hint);
                }
            });
        }
        if (hint == Hint.NONE) {
            linked.add(url);
        }
    }

    private boolean improves(Fingerprint url, Hint hint) {
        Hint best = hintOf(url);
        return best != null && isBetter(hint, best);
    }

    private void vouch(Commit commit, Fingerprint url, Hint hint) {
        commit.put(keyOf(url), hint.name());
        if (log.metadata(heldKeyOf(url)) != null) {
            commit.put(CrawlMetadata.RELEASE_DUE, hint + " " + url.hex());
        }
    }

    private @Nullable Hint hintOf(Fingerprint url) {
        String name = log.metadata(keyOf(url));
        return name == null ? null : Hint.valueOf(name);
    }

    private static boolean isBetter(Hint one, Hint other) {
        return WORST_FIRST.indexOf(one) > WORST_FIRST.indexOf(other);
    }

    private static MetadataKey keyOf(Fingerprint url) {
        return Topic.VOUCHED.of(url.hex());
    }

    private static MetadataKey heldKeyOf(Fingerprint url) {
        return Topic.VOUCHED.of("held " + url.hex());
    }
}
