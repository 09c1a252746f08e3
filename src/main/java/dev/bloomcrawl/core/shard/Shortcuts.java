package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import dev.bloomcrawl.core.store.QueuedUrl.Hop;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import java.util.List;

/**
 * Keeps each URL at its least depth under a depth limit. A redirect adds no depth, so it can be a shorter way to a URL that a link
 * of the same level has queued already. The URL is then queued again, and its deeper entry is dropped. That entry cannot be in flight,
 * as a host is crawled level by level. Thread-safe.
 */
public final class Shortcuts {
    private static final MetadataKey ANY = Topic.LEAST_DEPTH.of("any");

    private final Shard shard;
    private volatile boolean any;

    Shortcuts(Shard shard) {
        this.shard = shard;
        any = shard.log.metadata(ANY) != null;
    }

    /** For the commit that admits an entry. */
    void admitted(Commit commit, Fingerprint url, QueuedUrl entry) {
        if (shard.levelByLevel && isLink(entry)) {
            commit.put(keyOf(url), String.valueOf(entry.depth()));
        }
    }

    /** Takes note of another way to a URL that was admitted before. */
    void foundAgain(Fingerprint url, QueuedUrl entry) {
        if (shard.levelByLevel && entry.kind() == Kind.PAGE && isRedirectOnOneHost(entry)) {
            shard.log.append(commit -> {
                String known = shard.log.metadata(keyOf(url));
                if (known != null && entry.depth() < Integer.parseInt(known) && shard.log.history(url) == null) {
                    any = true;
                    commit.put(ANY, "yes");
                    commit.put(keyOf(url), String.valueOf(entry.depth()));
                    shard.enqueue(commit, entry);
                }
            });
        }
    }

    /** Returns whether an entry whose turn has come is to be dropped. */
    public boolean isSuperseded(QueuedUrl entry, UrlPolicy policy) {
        String least =
                any && isLink(entry) ? shard.log.metadata(keyOf(policy.fingerprint(entry.url(), entry.kind()))) : null;
        return least != null && Integer.parseInt(least) < entry.depth();
    }

    private static boolean isLink(QueuedUrl entry) {
        return entry.kind() == Kind.PAGE && entry.depth() > 0 && entry.chain().isEmpty() && entry.hint() != Hint.AGAIN;
    }

    private static boolean isRedirectOnOneHost(QueuedUrl entry) {
        List<Hop> chain = entry.chain();
        return !chain.isEmpty()
                && chain.get(chain.size() - 1).url().host().equals(entry.url().host());
    }

    private static MetadataKey keyOf(Fingerprint url) {
        return Topic.LEAST_DEPTH.of(url.hex());
    }
}
