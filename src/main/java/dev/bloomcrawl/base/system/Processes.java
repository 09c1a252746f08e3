package dev.bloomcrawl.base.system;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Ends child processes. {@link Process#onExit} is of no use here: it needs the common pool, whose only thread may be running the crawl. */
public final class Processes {
    private Processes() {}

    /** Kills a process unless it ends within a time, and returns its exit status. An interrupt cuts only that time short. */
    public static int end(Process process, Duration grace) {
        boolean interrupted = false;
        while (process.isAlive()) {
            try {
                if (interrupted || !process.waitFor(grace.toMillis(), TimeUnit.MILLISECONDS)) {
                    process.destroyForcibly().waitFor();
                }
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        // This also closes its streams.
        return process.destroyForcibly().exitValue();
    }
}
