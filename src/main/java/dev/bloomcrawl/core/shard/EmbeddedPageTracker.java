package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.frontier.RecentFingerprints;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Store;

/**
 * Tells a page that happens to be embedded from a missing image that the server answers with a page. Following the links
 * of the second can go on without end. So an embedded URL's links are followed only once some page links to it, whether
 * that comes before or after it is fetched. Thread-safe.
 */
final class EmbeddedPageTracker {
    private static final MetadataKey ANY = Topic.EMBEDDED.of("any");
    private static final String ONLY_EMBEDDED = "embedded";
    private static final String LINKS_NOT_FOLLOWED = "unread";
    private static final String LINKED = "linked";

    private final Shard shard;
    private final RecentFingerprints settled = new RecentFingerprints(1 << 14);
    private volatile boolean any;

    EmbeddedPageTracker(Shard shard) {
        this.shard = shard;
        any = shard.log.metadata(ANY) != null;
    }

    static boolean isOnlyEmbedded(Store store, Fingerprint url) {
        String state = store.metadata(Topic.EMBEDDED.of(url.hex()));
        return state != null && !state.equals(LINKED);
    }

    /** Call it in the same change as the URL's admission. */
    void embedded(Commit commit, Fingerprint url) {
        any = true;
        commit.put(ANY, "yes");
        commit.put(Topic.EMBEDDED.of(url.hex()), ONLY_EMBEDDED);
    }

    /** Returns whether the links of an embedded page may be followed now. If not, a later link to it brings it back. */
    synchronized boolean mayFollow(Fingerprint url) {
        MetadataKey key = Topic.EMBEDDED.of(url.hex());
        String state = shard.log.metadata(key);
        if (state == null || state.equals(LINKED)) {
            return true;
        }
        shard.log.put(key, LINKS_NOT_FOLLOWED);
        return false;
    }

    boolean mayCare(Fingerprint url) {
        return any && !settled.contains(url);
    }

    /** Records a link to a URL that was admitted before. */
    synchronized void linked(Fingerprint url, QueuedUrl link) {
        MetadataKey key = Topic.EMBEDDED.of(url.hex());
        String state = shard.log.metadata(key);
        if (state != null && !state.equals(LINKED)) {
            shard.log.append(commit -> {
                commit.put(key, LINKED);
                if (state.equals(LINKS_NOT_FOLLOWED)) {
                    shard.enqueue(commit, QueuedUrl.of(link.url(), Kind.REVISIT, link.depth(), link.referrer()));
                }
            });
        }
        settled.add(url);
    }
}
