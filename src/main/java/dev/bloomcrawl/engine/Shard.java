package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.Cookies;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.frontier.CommitLog;
import dev.bloomcrawl.frontier.Frontier;
import dev.bloomcrawl.frontier.RecentFingerprints;
import dev.bloomcrawl.frontier.SeenSet;
import dev.bloomcrawl.settings.Settings;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.ForwardedLink;
import dev.bloomcrawl.store.MetadataKey.Topic;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.Store;
import dev.bloomcrawl.system.MemoryPlan;
import dev.bloomcrawl.url.Fingerprint;
import dev.bloomcrawl.url.WebUrl;

/**
 * The owner of a set of hosts: their filter, admission numbers, counters and queues. All hosts of one registrable
 * domain belong to one shard, and one machine has one shard.
 */
final class Shard {
    final Store store;
    final CommitLog log;
    final SeenSet seen;
    final Frontier frontier;
    final ShardAssignment assignment;
    final MemoryPlan memory;
    private final boolean levelByLevel;

    /** The URLs that went to other shards lately. */
    private final RecentFingerprints forwarded;

    Shard(
            Settings settings,
            Store store,
            BloomFilter filter,
            ShardAssignment assignment,
            MemoryPlan memory,
            Environment environment) {
        this.memory = memory;
        this.assignment = assignment;
        this.forwarded = new RecentFingerprints(assignment.shards() == 1 ? 0 : 1 << 16);
        this.store = store;
        this.log = new CommitLog(store, memory.commitLog());
        this.seen = new SeenSet(filter, settings.dedup(), log, store, memory.recentFingerprints());
        int origins = Math.max(environment.originsInMemory(), 2 * settings.threads());
        this.frontier = new Frontier(
                settings,
                new Frontier.Tuning(origins, memory.queueBuffers(), environment.firstRetryWait()),
                store,
                log,
                environment.clock());
        this.levelByLevel = settings.limits().maxDepth() != Integer.MAX_VALUE;
    }

    boolean owns(WebUrl url) {
        return assignment.owns().test(url);
    }

    /** Queues a URL, here or with its owner, unless it was seen, and returns whether it did. Doing it twice changes nothing. */
    boolean admit(Fingerprint fingerprint, QueuedUrl entry) {
        if (owns(entry.url())) {
            return seen.admit(fingerprint, commit -> commit.enqueue(entry, levelOf(entry)));
        }
        if (forwarded.contains(fingerprint)) {
            return false;
        }
        log.append(commit -> commit.forward(new ForwardedLink(entry, false)));
        // Only now: another page that skips this link must be committed after it.
        forwarded.add(fingerprint);
        return true;
    }

    /** Queues a URL, seen or not. */
    void enqueue(Commit commit, QueuedUrl entry) {
        if (owns(entry.url())) {
            commit.enqueue(entry, levelOf(entry));
        } else {
            commit.forward(new ForwardedLink(entry, true));
        }
    }

    /** Returns a jar that keeps its cookies in this shard. */
    Cookies cookies(Settings settings) {
        return new Cookies(
                settings.fetch().login().cookies(),
                domain -> log.metadata(Topic.COOKIES.of(domain)),
                (domain, jar) -> log.put(Topic.COOKIES.of(domain), jar),
                memory.cookieCache());
    }

    int levelOf(QueuedUrl entry) {
        return levelByLevel && entry.kind() != QueuedUrl.Kind.SITEMAP ? entry.depth() : 0;
    }
}
