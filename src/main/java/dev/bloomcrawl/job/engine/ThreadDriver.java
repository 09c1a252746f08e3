package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.core.frontier.Lease;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Drives the one shard of a single machine, with a fixed number of worker threads and one that writes checkpoints. */
final class ThreadDriver implements ShardDriver {
    private static final Duration COMMIT_PERIOD = Duration.ofMillis(80);
    private static final long CHECKPOINT_POLL_NANOS = 250_000_000;

    private final ShardEngine engine;
    private final int threads;
    private final WorkerThreads workers;
    private final WorkerThreads checkpointer;
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean started;

    /** Checkpoints are written from now on, as admitting the seeds may take long. */
    ThreadDriver(ShardEngine engine, int threads, Duration checkpointInterval) {
        this.engine = engine;
        this.threads = threads;
        workers = new WorkerThreads(engine::fail);
        checkpointer = new WorkerThreads(engine::fail);
        checkpointer.start("bloomcrawl-checkpoints", () -> {
            while (!closed.await(Math.min(checkpointInterval.toNanos(), CHECKPOINT_POLL_NANOS), TimeUnit.NANOSECONDS)) {
                engine.checkpointIfDue();
            }
        });
    }

    @Override
    public boolean betweenCommits(boolean idle) throws InterruptedException {
        if (idle) {
            return false;
        }
        for (int i = 0; i < threads && !started; i++) {
            workers.start("bloomcrawl-fetcher-" + i, this::work);
        }
        started = true;
        engine.shard.log.awaitDue(COMMIT_PERIOD);
        return true;
    }

    @Override
    public boolean awaitWorkers(Duration longest) throws InterruptedException {
        closed.countDown();
        return workers.awaitEnd(longest);
    }

    /** Waits for the threads to end, once the engine is closed. */
    void join() {
        try {
            awaitWorkers(Duration.ofMillis(500));
            checkpointer.awaitEnd(Duration.ofMinutes(1));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void work() throws InterruptedException {
        for (Lease lease; (lease = engine.shard.frontier.take()) != null; ) {
            engine.serve(lease);
        }
    }
}
