package dev.bloomcrawl.job.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.frontier.Clock;
import dev.bloomcrawl.core.frontier.Lease;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;

/**
 * Plays the worker and the checkpoint writer on the committer's thread, in an order drawn from a seed, and on a clock of
 * its own. A worker reads the clock between its changes, so those are the moments at which a commit may cut in.
 */
public final class Stepper implements Clock, ShardDriver {
    private final Random random;
    private ShardEngine engine;
    private volatile long now;
    private boolean mayCutIn;
    private int commits;
    private Runnable betweenSteps = () -> {};

    public Stepper(long seed, long now) {
        this.random = new Random(seed);
        this.now = now;
    }

    @Override
    public long now() {
        if (mayCutIn && random.nextInt(3) == 0) {
            mayCutIn = false;
            engine.committer.commit();
            mayCutIn = true;
        }
        return now;
    }

    /** Reads the clock without letting a commit cut in, as a server's thread must. */
    public long time() {
        return now;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread moves it.
    public void pass(Duration time) {
        now += time.toNanos();
    }

    /** Runs a crawl to its end, through the product's own loop. */
    public void run(Crawl crawl, Runnable betweenSteps) throws IOException {
        this.engine = crawl.run.engine;
        this.betweenSteps = betweenSteps;
        try {
            crawl.run.toEnd(this);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public boolean betweenCommits(boolean idle) throws IOException {
        assertThat(commits++).as("the crawl ends").isLessThan(10_000);
        betweenSteps.run();
        if (!idle && random.nextInt(3) == 0) {
            engine.writeCheckpoint();
        }
        for (boolean worked = !idle; worked; pass(Duration.ofMillis(200))) {
            if (random.nextInt(6) == 0) {
                engine.writeCheckpoint();
            } else {
                betweenSteps.run();
                worked = work();
            }
        }
        return !idle;
    }

    @Override
    public boolean awaitWorkers(Duration longest) {
        return true;
    }

    /** Queues the seeds, for a test that then takes each step itself. */
    public void begin(Crawl crawl) throws IOException {
        engine = crawl.run.engine;
        crawl.run.begin();
    }

    /** Serves one lease, and returns whether one was due. */
    boolean work() {
        Lease lease = engine.shard.frontier.poll();
        if (lease != null) {
            mayCutIn = true;
            engine.serve(lease);
            mayCutIn = false;
        }
        return lease != null;
    }

    /** Serves every lease that is due, and lets no commit cut in. So the filter gets ahead of the store. */
    void workWithoutCommits() {
        for (Lease lease; (lease = engine.shard.frontier.poll()) != null; ) {
            engine.serve(lease);
        }
    }

    /** Does all that is due without moving the clock, and returns whether the crawl is over. */
    public boolean settle() {
        do {
            engine.committer.commit();
        } while (work());
        return engine.committer.commitAndCheckFinished();
    }
}
