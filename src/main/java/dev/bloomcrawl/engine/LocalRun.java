package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.BodySpace;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.settings.Settings;
import dev.bloomcrawl.store.Store;
import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.system.DescriptorPlan;
import dev.bloomcrawl.system.MemoryPlan;
import dev.bloomcrawl.url.WebUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a crawl: its parts, and the threads that drive them. The calling thread commits, one more writes
 * checkpoints, and the workers fetch. The first failure in any of them ends the run, and nothing is committed after it.
 */
final class LocalRun implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalRun.class);
    private static final Duration COMMIT_PERIOD = Duration.ofMillis(80);
    static final Duration GRACE = Duration.ofSeconds(4);

    final Shard shard;
    final Committer committer;
    final Checkpoints checkpoints;
    final UrlProcessor processor;
    final LinkIntake intake;
    final UrlPolicy policy;
    final Callbacks callbacks;

    private final CrawlDirectory directory;
    private final Settings settings;
    private final Outputs outputs;
    private final Fetcher fetcher;
    private final DescriptorPlan descriptors;
    private final QueueSeeder seeder;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final WorkerThreads workers = new WorkerThreads(this::fail);
    private final WorkerThreads checkpointer = new WorkerThreads(this::fail);
    private volatile boolean stopped;

    /** Takes a filter that is up to date, and cuts the outputs back to what was committed. */
    LocalRun(
            CrawlDirectory directory,
            Settings settings,
            Store store,
            Checkpoints checkpoints,
            BloomFilter filter,
            Environment environment)
            throws IOException {
        this.directory = directory;
        this.settings = settings;
        this.checkpoints = checkpoints;
        descriptors = DescriptorPlan.ofThisProcess(settings.threads());
        shard = new Shard(
                settings, store, filter, ShardAssignment.WHOLE, MemoryPlan.ofThisHeap(filter.bytes(), 1), environment);
        outputs = new Outputs(directory, settings.output(), store, environment);
        committer = new Committer(shard, outputs, settings.dedup().mode(), environment.clock());
        policy = new UrlPolicy(settings, shard.log);
        callbacks = new Callbacks(environment.hooks());
        intake = new LinkIntake(policy, shard, callbacks);
        BodySpace space = new BodySpace(directory.scratch(), shard.memory);
        fetcher = new Fetcher(
                settings,
                policy.scope,
                shard.cookies(settings),
                space,
                environment.network(),
                descriptors.pooledConnections());
        OutputStager keeper = new OutputStager(settings.output(), shard.log, outputs.files, directory.scratch());
        processor = new UrlProcessor(
                policy, shard, intake, fetcher, result -> keeper.keep(result, policy.pass), callbacks, environment);
        seeder = new QueueSeeder(policy, shard, intake, committer);
    }

    void toEnd() throws IOException {
        try {
            long start = System.nanoTime();
            checkpointer.start("bloomcrawl-checkpoints", this::writeCheckpoints);
            StopReason early = begin() ? crawl(start) : StopReason.STOPPED;
            drain();
            ended.countDown();
            finish(early);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CrawlException("interrupted; nothing is lost, and the crawl can be resumed", e);
        }
    }

    /** Makes the seeds durable, and returns false if it was stopped first. */
    boolean begin() throws IOException {
        shard.log.append(commit -> {
            commit.put(CrawlMetadata.ENDING, "");
            commit.put(CrawlMetadata.THREADS, String.valueOf(settings.threads()));
            commit.put(CrawlMetadata.DEDUP_MODE, settings.dedup().mode().name());
            commit.totals().set(Count.PAGES_BEFORE_RUN, commit.totals().get(Count.PAGES));
        });
        Totals totals = shard.log.totals();
        LOG.info("starting with {} pages done and {} queued", totals.get(Count.PAGES), totals.queued());
        return seeder.run(directory, () -> stopped);
    }

    /** Returns why it left off early, or null if nothing is left to do. */
    private @Nullable StopReason crawl(long start) throws InterruptedException {
        Duration maxTime = settings.limits().maxTime();
        if (committer.commitAndCheckFinished()) {
            return null;
        }
        for (int i = 0; i < descriptors.requests(); i++) {
            workers.start("bloomcrawl-fetcher-" + i, this::work);
        }
        while (!committer.commitAndCheckFinished()) {
            if (stopped) {
                return StopReason.STOPPED;
            }
            if (maxTime != null && System.nanoTime() - start >= maxTime.toNanos()) {
                return StopReason.MAX_TIME;
            }
            shard.log.awaitDue(COMMIT_PERIOD);
        }
        return null;
    }

    private void work() throws InterruptedException {
        for (Lease lease; (lease = shard.frontier.take()) != null; ) {
            processor.serve(lease);
        }
    }

    void writeCheckpoints() throws InterruptedException, IOException {
        long interval = settings.checkpointInterval().toNanos();
        long last = System.nanoTime();
        while (!ended.await(Math.min(interval, 250_000_000), TimeUnit.NANOSECONDS)) {
            if (System.nanoTime() - last >= interval || checkpoints.isOverdue(shard.log.totals())) {
                checkpoints.write(shard, committer);
                last = System.nanoTime();
            }
        }
    }

    /** Lets the requests in flight finish. Those that take too long stay queued. */
    private void drain() throws InterruptedException {
        shard.frontier.close();
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (!workers.awaitEnd(Duration.ofMillis(20)) && System.nanoTime() < deadline) {
            committer.commit();
        }
        fetcher.close();
        callbacks.close();
    }

    /** Writes the last checkpoint and records how the run ended. */
    void finish(@Nullable StopReason early) throws IOException {
        checkpoints.write(shard, committer);
        committer.finishOutputs();
        Totals totals = shard.log.totals();
        StopReason stopReason = early != null
                ? early
                : totals.queued() == 0
                        ? StopReason.FINISHED
                        : totals.get(Count.PAGES) >= settings.limits().maxPages()
                                ? StopReason.MAX_PAGES
                                : StopReason.HOSTS_BLOCKED;
        shard.log.put(CrawlMetadata.ENDING, stopReason.name());
        committer.commit();
        LOG.info("ended ({}) with {} pages done and {} queued", stopReason, totals.get(Count.PAGES), totals.queued());
    }

    /** Admits more seeds and commits them, or returns false if the run is over. For any thread. */
    boolean add(List<WebUrl> seeds) {
        // An interrupt would close the outputs under the other threads.
        boolean interrupted = Thread.interrupted();
        try {
            return committer.commitUnlessOver(() -> seeder.add(seeds));
        } catch (CancellationException over) {
            return false;
        } catch (RuntimeException e) {
            fail(e);
            throw ErrorMessages.explained(e, directory.root());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void stop() {
        stopped = true;
        shard.frontier.close();
        shard.log.hurry();
    }

    /** Returns the failure that began it all; the others follow from the log being closed. */
    Throwable firstFailure(Throwable own) {
        fail(own);
        if (failure.get() == null) {
            // The thread that closed the log is about to say why.
            awaitThreads();
        }
        return Objects.requireNonNullElse(failure.get(), own);
    }

    private void fail(Throwable cause) {
        if (!(cause instanceof CancellationException)) {
            failure.compareAndSet(null, cause);
            shard.log.close();
        }
    }

    private void awaitThreads() {
        ended.countDown();
        shard.log.close();
        shard.frontier.close();
        fetcher.close();
        callbacks.close();
        try {
            workers.awaitEnd(Duration.ofMillis(500));
            checkpointer.awaitEnd(Duration.ofMinutes(1));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() throws IOException {
        awaitThreads();
        outputs.close();
    }
}
