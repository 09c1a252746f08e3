package dev.bloomcrawl.shard;

import dev.bloomcrawl.frontier.RecentFingerprints;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.CommitLog;
import dev.bloomcrawl.store.MetadataKey;
import dev.bloomcrawl.store.MetadataKey.Topic;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.Fingerprint;

/**
 * Records, for each URL that came from a sitemap, the first page that also links to it. The report uses this to find
 * orphans, which no page links to. It does nothing in a crawl without sitemaps. Thread-safe.
 */
final class SitemapOrphanTracker {
    private final CommitLog log;
    private final RecentFingerprints settled = new RecentFingerprints(1 << 17);
    private volatile boolean any;

    SitemapOrphanTracker(CommitLog log) {
        this.log = log;
        this.any = log.totals().get(Count.LISTED) > 0;
    }

    /** Records that a sitemap brought a URL. Call it in the same change as the URL's admission. */
    void listed(Commit commit, Fingerprint url) {
        any = true;
        commit.put(Topic.LISTED.of(url.hex()), "");
        commit.totals().add(Count.LISTED, 1);
    }

    boolean mayCare(Fingerprint url) {
        return any && !settled.contains(url);
    }

    /** Records a link from a page to a URL that was admitted before. */
    void linked(Fingerprint url, String page) {
        MetadataKey key = Topic.LISTED.of(url.hex());
        if ("".equals(log.metadata(key))) {
            log.put(key, page);
        }
        settled.add(url);
    }
}
