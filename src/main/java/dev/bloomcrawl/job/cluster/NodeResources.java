package dev.bloomcrawl.job.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.MemoryPlan;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.WriterLock;
import dev.bloomcrawl.core.scope.ScopeRoots;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.FilterCheckpoints;
import dev.bloomcrawl.core.store.RocksLibrary;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.job.engine.Environment;
import dev.bloomcrawl.job.engine.HelperPrograms;
import dev.bloomcrawl.job.engine.ProcessResources;
import dev.bloomcrawl.job.engine.WorkerThreads;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** What the shards on one node of a cluster share: the directory, the URL policy, the worker threads and the memory. */
public final class NodeResources implements AutoCloseable {
    final UrlPolicy policy;
    final ProcessResources process;

    /** One for each request in flight. It is fair, so the shards that have work take turns. */
    final Semaphore permits;

    final ExecutorService workers =
            Executors.newCachedThreadPool(work -> WorkerThreads.thread("bloomcrawl-fetcher", work));

    private final CrawlDirectory directory;
    private final WriterLock lock;
    private final ScratchTable roots;
    private boolean closed;

    /**
     * Takes a directory for this process.
     *
     * @param settings reads the settings of each shard, and may keep a file of them at the path that it is given
     */
    public NodeResources(Path root, int shards, Function<Path, Settings> settings, Environment environment)
            throws IOException {
        directory = new CrawlDirectory(root);
        if (directory.holdsCrawl() || Files.isRegularFile(root)) {
            throw new ConfigException(
                    root + " is a file or holds a single machine's crawl; choose another directory with -o");
        }
        if (Files.exists(directory.scratch()) && Files.notExists(directory.lock())) {
            throw new ConfigException(directory.scratch() + " would be overwritten; choose another directory with -o");
        }
        directory.createFolders();
        lock = WriterLock.take(directory);
        try {
            directory.clearScratch();
            policy = new UrlPolicy(
                    settings.apply(directory.scratch().resolve("cluster.yml")),
                    new ScopeRoots(this::isRoot, this::addRoot),
                    1);
            HelperPrograms.requirePresent(policy.settings);
            Settings.Dedup dedup = policy.settings.dedup();
            long filterBytes =
                    BloomFilter.bytesNeeded(dedup.expectedUrls(), dedup.falsePositiveRate(), dedup.stripes());
            FilterCheckpoints.requireRoom(filterBytes);
            process = ProcessResources.plan(
                    policy.settings, directory, MemoryPlan.ofThisHeap(filterBytes * shards, shards), environment);
            RocksLibrary.load(directory.scratch());
            roots = new ScratchTable(directory.scratch().resolve("roots"));
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
        permits = new Semaphore(process.descriptors().requests(), true);
    }

    public Settings settings() {
        return policy.settings;
    }

    public CrawlDirectory directory() {
        return directory;
    }

    /** Returns where a shard's local copy is kept. */
    public Path folderOf(int shard) {
        return directory.shards().resolve(String.valueOf(shard));
    }

    /** Widens the scope. Every node hears of every seed, in the same order, before it runs a shard. */
    public void addSeed(WebUrl seed) {
        policy.addSeed(seed);
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        workers.shutdown();
        process.close();
        roots.close();
        lock.close();
    }

    private synchronized boolean isRoot(String root) {
        if (closed) {
            throw new CancellationException("the node has left");
        }
        return roots.count(root.getBytes(UTF_8)) > 0;
    }

    private synchronized void addRoot(String root) {
        roots.put(root.getBytes(UTF_8), 1);
    }
}
