package dev.bloomcrawl.frontier;

/** Nanoseconds since 1970. It never goes back within a run, and means the same in the next one. */
public interface Clock {
    long NEVER = Long.MAX_VALUE;

    long now();

    static Clock system() {
        long offset = System.currentTimeMillis() * 1_000_000 - System.nanoTime();
        return () -> System.nanoTime() + offset;
    }
}
