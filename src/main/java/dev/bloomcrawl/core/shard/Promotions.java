package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Queues a URL a second time, with a better priority, when a plain link or a sitemap vouches for one that was queued by a doubtful
 * link. The first entry is dropped when its turn comes. Only so many are watched, and none of an earlier run: that costs order,
 * never a page, as {@link VouchedUrls} forgets none. Thread-safe.
 */
public final class Promotions {
    private static final int ROOM = 1 << 15;

    private final Shard shard;
    /** The hints of the entries that still wait. They leave it under the commit log's lock. */
    private final Map<Fingerprint, Hint> waiting = new ConcurrentHashMap<>();

    Promotions(Shard shard) {
        this.shard = shard;
    }

    /** For the commit that admits an entry. */
    void admitted(Fingerprint fingerprint, QueuedUrl entry) {
        if (isDoubtful(entry) && waiting.size() < ROOM / shard.memory.shards()) {
            waiting.put(fingerprint, entry.hint());
        }
    }

    /** Returns whether a link with this hint says more for a known URL than its first did. */
    boolean isBetter(Fingerprint fingerprint, Hint hint) {
        Hint first = waiting.isEmpty() ? null : waiting.get(fingerprint);
        return first != null && (hint == Hint.WANTED || (hint == Hint.NONE && first != Hint.NONE));
    }

    void promote(Fingerprint fingerprint, QueuedUrl entry) {
        shard.log.append(commit -> {
            if (waiting.remove(fingerprint) != null) {
                commit.put(Topic.PROMOTED.of(fingerprint.hex()), entry.hint().name());
                shard.enqueue(commit, entry);
            }
        });
    }

    /** Returns whether an entry whose turn has come is to be dropped. If not, its URL is not promoted from now on. */
    public boolean isSuperseded(QueuedUrl entry, UrlPolicy policy) {
        if (!isDoubtful(entry)) {
            return false;
        }
        Fingerprint fingerprint = policy.fingerprint(entry.url(), entry.kind());
        shard.log.append(commit -> waiting.remove(fingerprint));
        String better = shard.log.metadata(Topic.PROMOTED.of(fingerprint.hex()));
        return better != null && !better.equals(entry.hint().name());
    }

    private static boolean isDoubtful(QueuedUrl entry) {
        return entry.kind() == Kind.PAGE
                && !entry.isBeyondGuesses()
                && (entry.hint() != Hint.NONE || entry.url().hasQuery());
    }
}
