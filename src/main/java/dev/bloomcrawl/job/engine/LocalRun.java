package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.MemoryPlan;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.FilterCheckpoints;
import dev.bloomcrawl.core.shard.ShardAssignment;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.output.export.SavedPages;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.sink.Outputs;
import dev.bloomcrawl.pipeline.PageOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a crawl on a single machine: it queues the seeds, runs the one shard, and records why it ended. */
final class LocalRun implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalRun.class);

    final ShardEngine engine;
    final UrlPolicy policy;

    private final CrawlDirectory directory;
    private final Settings settings;
    private final ProcessResources resources;
    private final QueueSeeder seeder;
    private final @Nullable SavedPages saved;
    private @Nullable ThreadDriver threadDriver;
    private volatile boolean stopped;

    /** Why the run left off while it still had work, or null. */
    private @Nullable StopReason early;

    /** Cuts the outputs back to what was committed. */
    LocalRun(
            CrawlDirectory directory,
            Settings settings,
            Store store,
            FilterCheckpoints checkpoints,
            BloomFilter filter,
            Outputs outputs,
            Environment environment)
            throws IOException {
        this.directory = directory;
        this.settings = settings;
        resources = ProcessResources.plan(settings, directory, MemoryPlan.ofThisHeap(filter.bytes(), 1), environment);
        CommitLog log = new CommitLog(store, resources.memory().commitLog());

        policy = new UrlPolicy(settings, log);
        PageOutput output = outputs.recover(log);
        saved = policy.isOffline
                ? new SavedPages(
                        new CrawlRecords(directory, store, policy, true),
                        directory.scratch().resolve("saved"))
                : null;
        engine = new ShardEngine(
                policy,
                new ShardEngine.State(store, log, checkpoints, filter, ShardAssignment.WHOLE),
                output,
                outputs,
                resources,
                saved);
        seeder = new QueueSeeder(directory, policy, engine.shard, engine.intake, engine.committer, saved);
    }

    void toEnd() throws IOException, InterruptedException {
        threadDriver = new ThreadDriver(engine, resources.descriptors().requests(), settings.checkpointInterval());
        toEnd(threadDriver);
    }

    void toEnd(ShardDriver driver) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Duration maxTime = settings.limits().maxTime();
        boolean seeded = begin();

        engine.run(new ShardDriver() {
            @Override
            public boolean betweenCommits(boolean queuesAreIdle) throws IOException, InterruptedException {
                boolean idle = queuesAreIdle && !(seeded && seeder.queueMore(() -> stopped));
                if (!seeded || (!idle && stopped)) {
                    early = StopReason.STOPPED;
                } else if (!idle && maxTime != null && System.nanoTime() - start >= maxTime.toNanos()) {
                    early = StopReason.MAX_TIME;
                }
                return early == null && driver.betweenCommits(idle);
            }

            @Override
            public boolean awaitWorkers(Duration longest) throws InterruptedException {
                return driver.awaitWorkers(longest);
            }
        });
        finish();
    }

    /** Makes the seeds durable, and returns false if it was stopped first. */
    boolean begin() throws IOException {
        engine.shard.log.append(commit -> {
            commit.put(CrawlMetadata.ENDING, "");
            commit.put(CrawlMetadata.THREADS, String.valueOf(settings.threads()));
            commit.put(CrawlMetadata.DEDUP_MODE, settings.dedup().mode().name());
            commit.totals().set(Count.PAGES_BEFORE_RUN, commit.totals().get(Count.PAGES));
        });
        Totals totals = engine.shard.log.totals();
        LOG.info("starting with {} pages done and {} queued", totals.get(Count.PAGES), totals.queued());
        return seeder.run(() -> stopped);
    }

    /** Admits more seeds and commits them, or returns false if the run is over. For any thread. */
    boolean add(List<WebUrl> seeds) {
        // An interrupt would close the outputs' channels under the other threads.
        boolean interrupted = Thread.interrupted();
        try {
            return engine.committer.commitUnlessOver(() -> seeder.add(seeds));
        } catch (CancellationException over) {
            return false;
        } catch (RuntimeException e) {
            engine.fail(e);
            throw ErrorMessages.explained(e, directory.root());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** For any thread. */
    void stop() {
        stopped = true;
        engine.shard.frontier.close();
        engine.shard.log.hurry();
    }

    @Override
    public void close() {
        engine.close();
        resources.close();
        if (threadDriver != null) {
            threadDriver.join();
        }
        if (saved != null) {
            saved.close();
        }
    }

    private void finish() throws IOException {
        engine.committer.finishOutputs();
        Totals totals = engine.shard.log.totals();
        StopReason reason = early != null ? early : reasonForIdleness(totals);
        // A stop must be quick, and the run that carries on gets here too.
        if (reason != StopReason.STOPPED) {
            MarkdownFolder.prune(
                    new CrawlRecords(directory, engine.shard.store, policy, true),
                    resources.environment().disk());
        }
        if (reason == StopReason.FINISHED && isHemmedIn(totals)) {
            LOG.warn(
                    "only the seed was crawled, as scope.mode prefix took it for a folder and all its links lead elsewhere;"
                            + " for the whole site, run recrawl with --set scope.mode=host");
        }
        if (policy.isOffline && reason == StopReason.FINISHED) {
            engine.shard.log.put(CrawlMetadata.OFFLINE, "");
        }
        engine.shard.log.put(CrawlMetadata.ENDING, reason.name());
        engine.committer.commit();
        LOG.info("ended ({}) with {} pages done and {} queued", reason, totals.get(Count.PAGES), totals.queued());
    }

    /** A seed such as /wiki/Main_Page looks like a folder, and is a page among its siblings. */
    private boolean isHemmedIn(Totals totals) {
        return settings.scope().mode() == Settings.ScopeMode.PREFIX
                && policy.pass == 1
                && totals.get(Count.STATUS_2XX) == 1
                && totals.skipped(SkipReason.SCOPE) > 0;
    }

    private StopReason reasonForIdleness(Totals totals) {
        if (totals.queued() == 0 && !seeder.hasMore()) {
            return StopReason.FINISHED;
        }
        return totals.get(Count.PAGES) >= settings.limits().maxPages()
                ? StopReason.MAX_PAGES
                : StopReason.HOSTS_BLOCKED;
    }
}
