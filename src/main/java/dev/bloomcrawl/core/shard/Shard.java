package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.MemoryPlan;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Frontier;
import dev.bloomcrawl.core.frontier.RecentFingerprints;
import dev.bloomcrawl.core.frontier.SeenSet;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.ForwardedLink;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.Priority;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.filter.BloomFilter;
import java.util.function.ToIntFunction;

/**
 * The seen set, commit log and frontier of one group of hosts. All hosts of a registrable domain are in the same
 * shard. A single machine has one shard, and a cluster has several.
 */
public final class Shard {
    public final Store store;
    public final CommitLog log;
    public final SeenSet seen;
    public final Frontier frontier;
    public final Promotions promotions = new Promotions(this);
    public final Shortcuts shortcuts;
    final VouchedUrls vouched;
    final ShardAssignment assignment;
    public final MemoryPlan memory;
    final boolean levelByLevel;
    private final ToIntFunction<QueuedUrl> priorities;

    /** The links that went to other shards lately. */
    private final RecentFingerprints forwarded;

    public Shard(
            Settings settings,
            Store store,
            CommitLog log,
            BloomFilter filter,
            ShardAssignment assignment,
            MemoryPlan memory,
            Frontier frontier,
            VouchedUrls vouched,
            ToIntFunction<QueuedUrl> priorities) {
        this.priorities = priorities;
        this.memory = memory;
        this.assignment = assignment;
        this.forwarded = new RecentFingerprints(assignment.shards() == 1 ? 0 : 1 << 16);
        this.store = store;
        this.log = log;
        this.vouched = vouched;
        this.shortcuts = new Shortcuts(this);
        this.seen = new SeenSet(filter, settings.dedup(), log, store, memory.recentFingerprints());
        this.frontier = frontier;
        this.levelByLevel = settings.limits().maxDepth() != Integer.MAX_VALUE;
    }

    /** Returns whether it is the crawl's only shard. */
    public boolean isAlone() {
        return assignment.shards() == 1;
    }

    boolean owns(WebUrl url) {
        return assignment.owns().test(url);
    }

    /** Queues a URL, here or with its owner, unless it was seen, and returns whether it did. Doing it twice changes nothing. */
    public boolean admit(Fingerprint fingerprint, QueuedUrl entry) {
        if (owns(entry.url())) {
            int rank = rankOf(entry);
            boolean isNew = seen.admit(fingerprint, commit -> {
                commit.enqueue(entry, rank);
                promotions.admitted(fingerprint, entry);
                vouched.admitted(commit, fingerprint, entry);
                shortcuts.admitted(commit, fingerprint, entry);
            });
            if (!isNew) {
                vouched.foundAgain(fingerprint, entry);
                shortcuts.foundAgain(fingerprint, entry);
            }
            return isNew;
        }
        // Its owner must hear of each kind of way to it, as it may have held the URL back for the first.
        Fingerprint way = Fingerprint.of(fingerprint.hex() + entry.kind() + entry.hint() + entry.isBeyondGuesses());
        if (forwarded.contains(way)) {
            return false;
        }
        log.append(commit -> commit.forward(new ForwardedLink(entry, false)));
        // The cache is updated last. A page that finds the URL there is then committed after the write above.
        forwarded.add(way);
        return true;
    }

    /** Queues a URL that was held. */
    public void release(HeldUrl held, QueuedUrl entry) {
        if (!held.admitted()) {
            admit(held.fingerprint(), entry);
        }
        log.append(commit -> {
            commit.release(held);
            if (held.admitted()) {
                enqueue(commit, entry);
            }
            // It is judged again when its turn comes, and counted again if it is still held.
            if (held.reason().isLearned() && commit.totals().skipped(held.reason()) > 0) {
                commit.totals().skip(held.reason(), -1);
            }
        });
    }

    /** Queues a URL, seen or not. */
    public void enqueue(Commit commit, QueuedUrl entry) {
        if (owns(entry.url())) {
            commit.enqueue(entry, rankOf(entry));
        } else {
            commit.forward(new ForwardedLink(entry, true));
        }
    }

    /** Returns the priority that an entry would get now. */
    public int priorityOf(QueuedUrl entry) {
        return priorities.applyAsInt(entry);
    }

    /** Under a depth limit a URL must be found by its shortest way first, so its depth counts before its priority. */
    public int rankOf(QueuedUrl entry) {
        return Priority.rank(
                levelByLevel && entry.kind() != QueuedUrl.Kind.SITEMAP ? entry.depth() : 0, priorityOf(entry));
    }
}
