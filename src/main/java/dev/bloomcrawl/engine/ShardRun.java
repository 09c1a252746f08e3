package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.settings.Settings;
import dev.bloomcrawl.store.ForwardedLink;
import dev.bloomcrawl.store.MetadataKey.Topic;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.Store;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.SkipReason;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One shard of a cluster, while this node holds it. One thread calls all its methods, so no commit can fall between a
 * link's arrival and the note of how far the inbox is read. After a failure it can only be closed.
 */
public final class ShardRun implements AutoCloseable {
    /** A line must fit in one message. */
    public static final int LONGEST_LINE = 7_000_000;

    private static final Logger LOG = LoggerFactory.getLogger(ShardRun.class);

    private final NodeResources host;
    private final long seeds;
    private final Shard shard;
    private final Checkpoints checkpoints;
    private final Committer committer;
    private final LinkIntake intake;
    private final Fetcher fetcher;
    private final UrlProcessor processor;
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Thread dispatcher = WorkerThreads.thread("bloomcrawl-dispatcher", this::dispatch);
    private long checkpointedAt = System.nanoTime();

    /**
     * Starts on a store that is up to date, whose checkpoint, if there is one, was written from it.
     *
     * @param seeds how many the inbox starts with. Fetching waits for them, or one could be admitted as a deeper link
     */
    public ShardRun(
            NodeResources host,
            Store store,
            Path checkpoint,
            ShardAssignment assignment,
            long seeds,
            CommitTarget target)
            throws IOException {
        this.host = host;
        this.seeds = seeds;
        Settings settings = host.settings();
        Environment environment = host.environment;
        Topic.OF_ONE_RUN.forEach(store::forget);
        checkpoints = new Checkpoints(checkpoint, settings, store, environment.disk());
        shard = new Shard(settings, store, checkpoints.recover(store, false), assignment, host.memory, environment);
        committer = new Committer(shard, target, settings.dedup().mode(), environment.clock());
        Callbacks callbacks = new Callbacks(environment.hooks());
        intake = new LinkIntake(host.policy, shard, callbacks);
        fetcher = new Fetcher(
                settings,
                host.policy.scope,
                shard.cookies(settings),
                host.space,
                environment.network(),
                Math.max(1, host.descriptors.pooledConnections() / assignment.shards()));
        processor = new UrlProcessor(
                host.policy,
                shard,
                intake,
                fetcher,
                result -> result.page.fitInto(LONGEST_LINE),
                callbacks,
                environment);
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

    /** Returns whether work is waiting for a commit. */
    public boolean isHurried() throws InterruptedException {
        return shard.log.awaitDue(Duration.ZERO);
    }

    public boolean isWorthCommitting() {
        return shard.log.isWorthCommitting();
    }

    /** Commits, and returns whether nothing is left to do until more links come. */
    public boolean commit() {
        return committer.commitAndCheckFinished();
    }

    public void commitEvenNothing() {
        shard.log.append(commit -> {});
        committer.commit();
    }

    /** Writes a checkpoint if it is time for one, and returns whether it was. */
    public boolean checkpointIfDue() throws IOException {
        boolean due = System.nanoTime() - checkpointedAt
                        >= host.settings().checkpointInterval().toNanos()
                || checkpoints.isOverdue(shard.log.totals());
        if (due) {
            checkpoints.write(shard, committer);
            checkpointedAt = System.nanoTime();
        }
        return due;
    }

    /** Lets the requests in flight finish, and writes a last checkpoint. Those that take too long stay queued. */
    public void drain() throws InterruptedException, IOException {
        shard.frontier.close();
        dispatcher.interrupt();
        dispatcher.join();
        long deadline = System.nanoTime() + LocalRun.GRACE.toNanos();
        while (inFlight.get() > 0 && System.nanoTime() < deadline) {
            Thread.sleep(20);
            committer.commit();
        }
        fetcher.close();
        checkpoints.write(shard, committer);
    }

    /** Returns the worker's failure that made a call throw {@link CancellationException}. */
    public Throwable failure(CancellationException effect) {
        // The worker that closed the log is about to say why.
        for (int i = 0; i < 100 && failure.get() == null; i++) {
            LockSupport.parkNanos(5_000_000);
        }
        return Objects.requireNonNullElse(failure.get(), effect);
    }

    /** Cancels the requests in flight, and drops what is not committed. */
    @Override
    public void close() {
        shard.log.close();
        shard.frontier.close();
        dispatcher.interrupt();
        fetcher.close();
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
            return shard.admit(host.policy.fingerprint(entry.url(), entry.kind()), entry);
        }
        SkipReason refusal = intake.offer(entry);
        if (refusal != null) {
            LOG.warn("the seed {} is {}", entry.url(), refusal.description());
        }
        return true;
    }

    /** Takes a turn only once a thread is free for it, so that no request goes out on an old permission. */
    private void dispatch() {
        try {
            while (shard.frontier.awaitTurn()) {
                host.permits.acquire();
                Lease lease = shard.frontier.poll();
                if (lease == null) {
                    host.permits.release();
                } else {
                    inFlight.incrementAndGet();
                    host.workers.execute(() -> serve(lease));
                }
            }
        } catch (InterruptedException closed) {
            // No more turns are wanted.
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    private void serve(Lease lease) {
        try {
            processor.serve(lease);
            shard.frontier.passOn();
        } catch (RuntimeException | Error e) {
            fail(e);
        } finally {
            inFlight.decrementAndGet();
            host.permits.release();
        }
    }

    private void fail(Throwable cause) {
        if (!(cause instanceof CancellationException)) {
            failure.compareAndSet(null, cause);
            shard.log.close();
        }
    }
}
