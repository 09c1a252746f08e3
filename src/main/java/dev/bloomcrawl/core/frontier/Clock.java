package dev.bloomcrawl.core.frontier;

/**
 * The time in nanoseconds since 1970. It never goes back within a run, and a stored time means the same in the next
 * run.
 */
public interface Clock {
    long NEVER = Long.MAX_VALUE;

    long now();

    static Clock system() {
        long offset = System.currentTimeMillis() * 1_000_000 - System.nanoTime();
        return () -> System.nanoTime() + offset;
    }
}
