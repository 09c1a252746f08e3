package dev.bloomcrawl.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.frontier.Clock;
import dev.bloomcrawl.frontier.Lease;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;

/**
 * Plays the worker, the committer and the checkpoint writer on one thread, in an order drawn from a seed, and on a clock
 * of its own. A worker reads the clock between its changes, so those are the moments at which a commit may cut in.
 */
final class Stepper implements Clock {
    private final Random random;
    private LocalRun run;
    private volatile long now;
    private boolean mayCutIn;

    Stepper(long seed, long now) {
        this.random = new Random(seed);
        this.now = now;
    }

    @Override
    public long now() {
        if (mayCutIn && random.nextInt(3) == 0) {
            mayCutIn = false;
            run.committer.commit();
            mayCutIn = true;
        }
        return now;
    }

    /** Reads the clock without letting a commit cut in, as a server's thread must. */
    long time() {
        return now;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread moves it.
    void pass(Duration time) {
        now += time.toNanos();
    }

    void begin(Crawl crawl) throws IOException {
        run = crawl.run;
        run.begin();
    }

    /** Serves one turn, and returns whether one was due. */
    boolean work() {
        Lease lease = run.shard.frontier.poll();
        if (lease != null) {
            mayCutIn = true;
            run.processor.serve(lease);
            mayCutIn = false;
        }
        return lease != null;
    }

    /** Does all that is due without moving the clock, and returns whether the crawl is over. */
    boolean settle() {
        do {
            run.committer.commit();
        } while (work());
        return run.committer.commitAndCheckFinished();
    }

    void finish() throws IOException {
        for (int step = 0; ; step++) {
            assertThat(step).as("the crawl ends").isLessThan(10_000);
            if (random.nextInt(6) == 0) {
                run.checkpoints.write(run.shard, run.committer);
            } else if (!work()) {
                if (run.committer.commitAndCheckFinished()) {
                    run.finish(null);
                    return;
                }
            }
            pass(Duration.ofMillis(200));
        }
    }
}
