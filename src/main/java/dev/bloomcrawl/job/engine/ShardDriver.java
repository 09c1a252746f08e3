package dev.bloomcrawl.job.engine;

import java.io.IOException;
import java.time.Duration;

/** What differs between the places where a {@link ShardEngine} runs: which threads serve leases, and when the run ends. */
public interface ShardDriver {
    /**
     * Runs after each commit, on the committing thread. It sees to it that leases are served and checkpoints written,
     * and returns when the next commit is due.
     *
     * @param idle nothing is left that this shard may do
     * @return false to end the run
     */
    boolean betweenCommits(boolean idle) throws IOException, InterruptedException;

    /** Waits for a time at most, and returns whether all workers have ended their leases. No more are given by then. */
    boolean awaitWorkers(Duration longest) throws InterruptedException;
}
