package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.shard.CommitTarget;
import dev.bloomcrawl.core.shard.FilterCheckpoints;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.shard.ShardAssignment;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.ForwardedLink;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.ShardEngine;
import dev.bloomcrawl.job.engine.WorkerThreads;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageCodec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One shard of a cluster, while this node holds it: its engine, the links that it receives, and its share of the node's
 * workers. One thread calls all its methods, so a link and the inbox offset after it are always committed together.
 */
public final class ClusterShard implements AutoCloseable {
    /** A line must fit in one Kafka message. */
    public static final int LONGEST_LINE = 7_000_000;

    private static final Logger LOG = LoggerFactory.getLogger(ClusterShard.class);

    public final ShardEngine engine;

    private final NodeResources node;
    private final long seeds;
    private final Shard shard;
    private final AtomicInteger inFlight = new AtomicInteger();
    private final Thread dispatcher = WorkerThreads.thread("bloomcrawl-dispatcher", this::dispatch);

    /**
     * Starts on a store that is up to date. Its checkpoint, if there is one, must have been written from that store.
     *
     * @param seeds how many the inbox starts with. Fetching waits for them, or one could be admitted as a deeper link
     */
    public ClusterShard(
            NodeResources node,
            Store store,
            Path checkpoint,
            ShardAssignment assignment,
            long seeds,
            CommitTarget target)
            throws IOException {
        this.node = node;
        this.seeds = seeds;
        Topic.OF_ONE_RUN.forEach(store::forget);
        FilterCheckpoints checkpoints = new FilterCheckpoints(
                checkpoint, node.settings(), store, node.process.environment().disk());
        CommitLog log = new CommitLog(store, node.process.memory().commitLog());
        engine = new ShardEngine(
                node.policy,
                new ShardEngine.State(store, log, checkpoints, checkpoints.recover(store, false), assignment),
                ClusterShard::fitIntoARecord,
                target,
                node.process,
                null);
        shard = engine.shard;
        startIfSeeded();
    }

    /** Takes in seeds and other shards' links, and the inbox's offset after them. */
    public void receive(List<ForwardedLink> links, long nextOffset) {
        long duplicates = links.stream().filter(link -> !admit(link)).count();
        shard.log.append(commit -> {
            commit.totals().add(Count.DUPLICATES, duplicates);
            commit.totals().add(Count.LINKS_RECEIVED, links.size());
            commit.totals().set(Count.INBOX_OFFSET, nextOffset);
        });
        startIfSeeded();
    }

    /** Commits even if nothing has changed, so that a report goes out. */
    public void forceCommit() {
        shard.log.append(commit -> {});
        engine.committer.commit();
    }

    /** As {@link ShardDriver#awaitWorkers}. */
    public boolean awaitWorkers(Duration longest) throws InterruptedException {
        dispatcher.interrupt();
        dispatcher.join();
        if (inFlight.get() > 0) {
            Thread.sleep(longest.toMillis());
        }
        return inFlight.get() == 0;
    }

    @Override
    public void close() {
        engine.close();
        dispatcher.interrupt();
    }

    private void startIfSeeded() {
        if (dispatcher.getState() == Thread.State.NEW && shard.log.totals().get(Count.LINKS_RECEIVED) >= seeds) {
            dispatcher.start();
        }
    }

    private boolean admit(ForwardedLink link) {
        QueuedUrl entry = link.entry();
        if (link.evenIfSeen()) {
            shard.log.append(commit -> shard.enqueue(commit, entry));
            return true;
        }
        if (entry.referrer() != null) {
            return engine.intake.admit(node.policy.fingerprint(entry.url(), entry.kind()), entry);
        }
        SkipReason refusal = engine.intake.offer(entry);
        if (refusal != null) {
            LOG.warn("the seed {} is {}", entry.url(), refusal.description());
        }
        return true;
    }

    /** Takes a lease only once a worker is free, as the request must follow its lease at once to stay polite. */
    private void dispatch() {
        try {
            while (shard.frontier.awaitDue()) {
                node.permits.acquire();
                Lease lease = shard.frontier.poll();
                if (lease == null) {
                    node.permits.release();
                } else {
                    inFlight.incrementAndGet();
                    node.workers.execute(() -> serve(lease));
                }
            }
        } catch (InterruptedException closed) {
            // No more leases are wanted.
        } catch (RuntimeException | Error e) {
            engine.fail(e);
        }
    }

    private void serve(Lease lease) {
        try {
            engine.serve(lease);
            shard.frontier.passOn();
        } catch (RuntimeException | Error e) {
            engine.fail(e);
        } finally {
            inFlight.decrementAndGet();
            node.permits.release();
        }
    }

    /** Leaves out what was taken from a page, and marks it as truncated, if its line would be too long for Kafka. */
    private static void fitIntoARecord(Visit visit) {
        if (PageCodec.toLine(visit.page()).length > LONGEST_LINE) {
            visit.dropContent();
            visit.set(Field.LINKS, null);
            visit.set(Field.AUDIT, null);
            visit.set(Field.TRUNCATED, true);
            visit.addGap(Gap.TRUNCATED);
        }
    }
}
