package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.MemoryPlan;
import dev.bloomcrawl.core.frontier.Frontier;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.CommitTarget;
import dev.bloomcrawl.core.shard.Committer;
import dev.bloomcrawl.core.shard.FilterCheckpoints;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.shard.ShardAssignment;
import dev.bloomcrawl.core.shard.VouchedUrls;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.HeldFamily;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.feature.learn.Learner;
import dev.bloomcrawl.feature.render.UnrenderedPages;
import dev.bloomcrawl.fetch.Cookies;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.fetch.OwnSites;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.output.sink.Callbacks;
import dev.bloomcrawl.pipeline.PageOutput;
import dev.bloomcrawl.pipeline.Pipeline;
import dev.bloomcrawl.pipeline.SavedPageFetcher;
import dev.bloomcrawl.pipeline.WorkerContext;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Puts the parts of one shard together and runs its commit loop. One machine, a cluster node and the crash test all use
 * it, each with its own {@link ShardDriver}. The first failure on any thread ends the run, and nothing is committed
 * after it.
 */
public final class ShardEngine implements AutoCloseable {
    /** How long the requests in flight get to finish when a run ends. */
    private static final Duration GRACE = Duration.ofSeconds(4);

    /** A shard's stored state, with the filter that was loaded or rebuilt from it. */
    public record State(
            Store store,
            CommitLog log,
            FilterCheckpoints checkpoints,
            BloomFilter filter,
            ShardAssignment assignment) {}

    public final Shard shard;
    public final Committer committer;
    public final LinkIntake intake;
    final Callbacks callbacks;

    private final FilterCheckpoints checkpoints;
    private final Duration checkpointInterval;
    private final Fetcher fetcher;
    private final Pipeline pipeline;
    private final Learner learner;
    private final CompletableFuture<Throwable> firstFailure = new CompletableFuture<>();
    private long checkpointedAt = System.nanoTime();

    public ShardEngine(
            UrlPolicy policy,
            State state,
            PageOutput output,
            CommitTarget target,
            ProcessResources resources,
            SavedPageFetcher.@Nullable Source saved) {
        Settings settings = policy.settings;
        Environment environment = resources.environment();
        MemoryPlan memory = resources.memory();
        CommitLog log = state.log();
        checkpoints = state.checkpoints();
        checkpointInterval = settings.checkpointInterval();
        Frontier.Tuning tuning = new Frontier.Tuning(
                Math.max(environment.originsInMemory(), 2 * settings.threads()),
                memory.queueBuffers(),
                environment.firstRetryWait(),
                host -> policy.isOffline || environment.hooks().isLocal(host));
        Frontier frontier = new Frontier(settings, tuning, state.store(), log, environment.clock());
        VouchedUrls vouched = new VouchedUrls(log);
        learner = new Learner(policy, log, state.store(), vouched, memory.learnerCache());
        shard = new Shard(
                settings,
                state.store(),
                log,
                state.filter(),
                state.assignment(),
                memory,
                frontier,
                vouched,
                learner::priorityOf);
        committer = new Committer(shard, target, settings.dedup().mode(), environment.clock());
        callbacks =
                new Callbacks(environment.hooks().pages(), environment.hooks().links());
        intake = new LinkIntake(policy, shard, callbacks);
        Cookies cookies = new Cookies(
                settings.fetch().credentials().cookies(),
                new OwnSites(settings, policy.scope)::includes,
                domain -> log.metadata(Topic.COOKIES.of(domain)),
                (domain, jar) -> log.put(Topic.COOKIES.of(domain), jar),
                memory.cookieCache());
        int connections = Math.max(1, resources.descriptors().pooledConnections() / memory.shards());
        fetcher = new Fetcher(
                policy,
                cookies,
                resources.bodies(),
                environment.network(),
                environment.hooks().folder(),
                connections);
        pipeline = Features.pipeline(
                new WorkerContext(
                        policy,
                        shard,
                        intake,
                        fetcher,
                        PageOutput.allOf(List.of(callbacks, output)),
                        environment.clock(),
                        environment.firstRetryWait(),
                        environment.hooks().attempts()),
                resources.helpers(),
                learner,
                saved);
    }

    /** Commits until the driver ends the run. Then it lets the requests in flight finish, and writes a last checkpoint. */
    public void run(ShardDriver driver) throws IOException, InterruptedException {
        for (boolean goOn = true; goOn; ) {
            goOn = driver.betweenCommits(committer.commitAndCheckFinished()
                    && !releaseLearned()
                    && !new UnrenderedPages(shard).revisit(this::commitIfDue));
        }
        shard.frontier.close();
        // A request that takes longer stays queued.
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (!driver.awaitWorkers(Duration.ofMillis(20)) && System.nanoTime() < deadline) {
            committer.commit();
        }
        cancelWork();
        writeCheckpoint();
    }

    /**
     * Once a learned rule has been dropped or a URL vouched for, queues what no rule holds any more, and returns whether it did. This
     * waits until the shard is idle, as only then are all of them in the store.
     */
    private boolean releaseLearned() {
        if (Objects.requireNonNullElse(shard.log.metadata(CrawlMetadata.RELEASE_DUE), "")
                .isEmpty()) {
            return false;
        }
        // The workers go on meanwhile, and may drop another rule.
        String due = shard.log.metadata(CrawlMetadata.RELEASE_DUE);
        HeldFamily.forgetAll(shard.store, shard.log);
        shard.store.forEachHeld(held -> {
            if (held.reason().isLearned() && !learner.goesOnHolding(held)) {
                shard.release(held, held.entry());
            }
            commitIfDue();
        });
        shard.log.append(commit -> {
            if (Objects.equals(due, shard.log.metadata(CrawlMetadata.RELEASE_DUE))) {
                commit.put(CrawlMetadata.RELEASE_DUE, "");
            }
        });
        return true;
    }

    private void commitIfDue() {
        if (shard.log.isWorthCommitting()) {
            committer.commit();
        }
    }

    /** Does what a lease is for, and ends it. For worker threads. */
    public void serve(Lease lease) {
        pipeline.serve(lease);
    }

    /** Writes a checkpoint if it is time for one, and returns whether it was. For one thread at a time. */
    public boolean checkpointIfDue() throws IOException {
        boolean due = System.nanoTime() - checkpointedAt >= checkpointInterval.toNanos()
                || checkpoints.isOverdue(shard.log.totals());
        if (due) {
            writeCheckpoint();
            checkpointedAt = System.nanoTime();
        }
        return due;
    }

    void writeCheckpoint() throws IOException {
        checkpoints.write(shard, committer);
    }

    /** Ends the run. From then on the other threads get a {@link CancellationException}, which is no failure of its own. */
    public void fail(Throwable cause) {
        if (!(cause instanceof CancellationException)) {
            firstFailure.complete(cause);
            shard.log.close();
        }
    }

    /** Returns the failure that ended the run, given one that may only be its effect. */
    public Throwable causeOf(Throwable seen) {
        fail(seen);
        // A thread that has closed the log reports why a moment later.
        return firstFailure.copy().completeOnTimeout(seen, 2, TimeUnit.SECONDS).join();
    }

    /** Cancels the requests in flight, and drops what is not committed. */
    @Override
    public void close() {
        shard.log.close();
        shard.frontier.close();
        cancelWork();
    }

    private void cancelWork() {
        shard.frontier.sidePermits.close();
        fetcher.close();
        callbacks.close();
    }
}
