package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.frontier.RecentFingerprints;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Records, for each URL that came from a sitemap, the first page that also links to it. The report uses this to find
 * orphans, which no page links to. Thread-safe.
 *
 * <p>The URLs that still wait for a link are kept in memory, so that other links cost no look-up. If they are too many
 * for that, the store is asked.
 */
final class SitemapOrphanTracker {
    /** An entry takes some 72 bytes, so this is 19 MB at most, and under 4% of the heap. */
    static final int ROOM = (int) Math.min(1 << 18, Runtime.getRuntime().maxMemory() / 2048);

    private final CommitLog log;
    private final int room;
    private final Set<Fingerprint> waiting = ConcurrentHashMap.newKeySet();

    /** The URLs that the store was asked about lately. It is null while {@link #waiting} lacks none. */
    private volatile @Nullable RecentFingerprints lookedUp;

    SitemapOrphanTracker(CommitLog log, Store store, int room) {
        this.log = log;
        this.room = room;
        long listed = log.totals().get(Count.LISTED);
        if (listed > room) {
            overflow();
        } else if (listed > 0) {
            store.forEachMetadata(Topic.LISTED, (hex, page) -> {
                if (page.isEmpty()) {
                    waiting.add(Fingerprint.ofHex(hex));
                }
            });
        }
    }

    /** Records that a sitemap brought a URL. Call it in the same change as the URL's admission. */
    void listed(Commit commit, Fingerprint url) {
        commit.put(Topic.LISTED.of(url.hex()), "");
        commit.totals().add(Count.LISTED, 1);
        if (waiting.size() < room) {
            waiting.add(url);
        } else if (lookedUp == null) {
            overflow();
        }
    }

    boolean mayCare(Fingerprint url) {
        RecentFingerprints known = lookedUp;
        return waiting.contains(url) || (known != null && !known.contains(url));
    }

    /** Records a link from a page to a URL that was admitted before. */
    void linked(Fingerprint url, String page) {
        MetadataKey key = Topic.LISTED.of(url.hex());
        RecentFingerprints known = lookedUp;
        if (waiting.remove(url) || (known != null && "".equals(log.metadata(key)))) {
            log.put(key, page);
        }
        if (known != null) {
            known.add(url);
        }
    }

    private void overflow() {
        lookedUp = new RecentFingerprints(1 << 17);
    }
}
