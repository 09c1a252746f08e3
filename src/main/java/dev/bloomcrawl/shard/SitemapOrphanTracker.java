package dev.bloomcrawl.shard;

import dev.bloomcrawl.frontier.RecentFingerprints;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.CommitLog;
import dev.bloomcrawl.store.MetadataKey;
import dev.bloomcrawl.store.MetadataKey.Topic;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.Fingerprint;

/**
 * Notes, for each URL that a sitemap brought, the first page that also links to it. The report needs that, because the
 * referrer of such a URL is the sitemap. It costs nothing in a crawl without sitemaps. Thread-safe.
 */
final class SitemapOrphanTracker {
    private final CommitLog log;
    private final RecentFingerprints settled = new RecentFingerprints(1 << 17);
    private volatile boolean any;

    SitemapOrphanTracker(CommitLog log) {
        this.log = log;
        this.any = log.totals().get(Count.LISTED) > 0;
    }

    /** Goes in the same change as the URL's admission. */
    void listed(Commit commit, Fingerprint url) {
        any = true;
        commit.put(Topic.LISTED.of(url.hex()), "");
        commit.totals().add(Count.LISTED, 1);
    }

    boolean mayCare(Fingerprint url) {
        return any && !settled.contains(url);
    }

    /** Hears of a link from another page to a URL that was admitted before. */
    void linked(Fingerprint url, String page) {
        MetadataKey key = Topic.LISTED.of(url.hex());
        if ("".equals(log.metadata(key))) {
            log.put(key, page);
        }
        settled.add(url);
    }
}
