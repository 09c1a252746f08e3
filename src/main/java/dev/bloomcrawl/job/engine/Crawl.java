package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.crawldir.WriterLock;
import dev.bloomcrawl.core.shard.FilterCheckpoints;
import dev.bloomcrawl.core.store.RocksLibrary;
import dev.bloomcrawl.core.store.RocksStore;
import dev.bloomcrawl.core.store.RocksStore.Access;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.output.export.SavedPages;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.output.inspect.LiveCrawl;
import dev.bloomcrawl.output.inspect.PassEnds;
import dev.bloomcrawl.output.sink.Outputs;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A crawl directory, open for writing. Opening recovers from whatever ended the last run; then it can be {@linkplain
 * #run run} once. Its methods throw {@link ConfigException} for a request that cannot be met, and {@link
 * CrawlException} when the crawl fails.
 */
public final class Crawl implements LiveCrawl, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Crawl.class);

    private final CrawlDirectory directory;
    private final Resources resources = new Resources();
    private final Store store;
    final LocalRun run;
    private volatile boolean ended;

    /** Starts a crawl in {@code output.dir}, which must not hold one. */
    public static Crawl create(Configuration configuration, Seeds seeds, Environment environment) {
        Settings settings = configuration.settings();
        Settings.Dedup dedup = settings.dedup();
        FilterCheckpoints.requireRoom(
                BloomFilter.bytesNeeded(dedup.expectedUrls(), dedup.falsePositiveRate(), dedup.stripes()));
        new CrawlDirectory(settings.output().dir()).requireVacant();
        seeds.requireOne();
        return new Crawl(configuration, settings, Access.CREATE, seeds, null, environment);
    }

    /**
     * Opens the crawl in {@code output.dir}.
     *
     * @param configuration the saved settings, with any changes on top
     * @param moreSeeds those that are new to the crawl are added
     */
    public static Crawl resume(Configuration configuration, Seeds moreSeeds, Environment environment) {
        return reopen(configuration, moreSeeds, null, environment);
    }

    /** Opens the crawl as {@link #resume} does, and begins its next pass. */
    public static Crawl recrawl(
            Configuration configuration, Seeds moreSeeds, RecrawlFilter filter, Environment environment) {
        return reopen(configuration, moreSeeds, filter, environment);
    }

    private static Crawl reopen(
            Configuration configuration, Seeds moreSeeds, @Nullable RecrawlFilter nextPass, Environment environment) {
        Settings settings = configuration.settings();
        new CrawlDirectory(settings.output().dir()).requireCrawl();
        return new Crawl(configuration, settings, Access.WRITE, moreSeeds, nextPass, environment);
    }

    private Crawl(
            Configuration configuration,
            Settings settings,
            Access access,
            Seeds seeds,
            @Nullable RecrawlFilter nextPass,
            Environment environment) {
        HelperPrograms.requirePresent(settings);
        directory = new CrawlDirectory(settings.output().dir());
        boolean opened = false;
        try {
            directory.createFolders();
            resources.own(WriterLock.take(directory));
            if (access == Access.CREATE) {
                // Another process may have got in before the lock was ours.
                directory.requireVacant();
                directory.resetState(environment.disk());
            }
            directory.clearScratch();
            RocksLibrary.load(directory.scratch());
            Recovered recovered =
                    access == Access.CREATE ? null : checkAndAddSeeds(settings, seeds, nextPass, environment);
            store = resources.own(environment.stores().apply(new RocksStore(directory.database(), access)));
            // A closed crawl then needs no write-ahead log, which copies and backups often leave out.
            resources.<AutoCloseable>own(store::flush);
            CrawlSetup setup = new CrawlSetup(directory, settings, store, environment.disk());
            if (recovered == null) {
                setup.initialize(seeds);
                recovered = recoverFilter(settings, store, environment);
            } else {
                PassEnds.save(directory, store);
            }
            if (nextPass != null) {
                setup.beginPass(nextPass);
            }
            RequiredCallbacks.save(store, environment.hooks());
            setup.adoptCookies();
            setup.saveSettings(configuration);
            setup.forgetLastRun();
            Outputs outputs =
                    resources.own(new Outputs(directory, settings, store, environment.disk(), environment.warcBytes()));
            run = resources.own(new LocalRun(
                    directory, settings, store, recovered.checkpoints, recovered.filter, outputs, environment));
            opened = true;
        } catch (IOException | StoreException | OutOfMemoryError e) {
            throw ErrorMessages.explained(e, directory.root());
        } finally {
            if (!opened) {
                resources.close();
            }
        }
    }

    private record Recovered(FilterCheckpoints checkpoints, BloomFilter filter) {}

    /** Does all that can refuse the command while the store is only read, so that a refusal changes nothing. */
    private Recovered checkAndAddSeeds(
            Settings settings, Seeds seeds, @Nullable RecrawlFilter nextPass, Environment environment)
            throws IOException {
        try (Store snapshot = directory.readStore()) {
            CrawlSetup setup = new CrawlSetup(directory, settings, snapshot, environment.disk());
            setup.requireSameFingerprints();
            RequiredCallbacks.check(snapshot, environment.hooks(), nextPass != null, directory);
            new Outputs(directory, settings, snapshot, environment.disk(), environment.warcBytes())
                    .requireRecoverable();
            if (nextPass != null) {
                setup.requirePassIsOver();
                if (nextPass.mode() == RecrawlFilter.Mode.OFFLINE) {
                    SavedPages.require(directory, snapshot.totals(), "--offline");
                }
            }
            Recovered recovered = recoverFilter(settings, snapshot, environment);
            if (!seeds.isEmpty()) {
                setup.addSeeds(seeds);
            }
            directory.stampFormat(environment.disk());
            return recovered;
        }
    }

    private Recovered recoverFilter(Settings settings, Store source, Environment environment) throws IOException {
        FilterCheckpoints checkpoints =
                new FilterCheckpoints(directory.checkpoint(), settings, source, environment.disk());
        return new Recovered(checkpoints, checkpoints.recover(source, true));
    }

    @Override
    public CrawlDirectory directory() {
        return directory;
    }

    /** Crawls, on this thread and others, until nothing is left, a limit is reached or {@link #stop} is called. */
    public CrawlStatus run() {
        try {
            run.toEnd();
            return CrawlStatus.of(store, false);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CrawlException("interrupted; nothing is lost, and the crawl can be resumed", e);
        } catch (IOException | RuntimeException | Error e) {
            CrawlException failure = ErrorMessages.explained(run.engine.causeOf(e), directory.root());
            LOG.info("the crawl failed", failure);
            throw failure;
        } finally {
            ended = true;
        }
    }

    /** Makes {@link #run} finish what is in flight, for a few seconds at most, and return. For any thread. */
    public void stop() {
        run.stop();
    }

    /** Adds seeds and makes them durable, or returns false if the run is over. For any thread. */
    public boolean add(List<WebUrl> seeds) {
        return run.add(seeds);
    }

    /** Returns whether this thread is inside one of the {@link Hooks}, and so must not wait for the run. */
    public boolean isCallingBack() {
        return run.engine.callbacks.isInCall();
    }

    /** Returns whether pages on a host can be in the crawl's scope. */
    public boolean reaches(String host) {
        return run.policy.scope.reaches(host);
    }

    @Override
    public CrawlStatus status() {
        return CrawlStatus.of(store, !ended);
    }

    @Override
    public List<String> why(String url) {
        return UrlExplanation.of(new CrawlRecords(directory, store, run.policy, true), url);
    }

    @Override
    public Totals totals() {
        return run.engine.shard.log.totals();
    }

    @Override
    public void close() {
        resources.close();
    }
}
