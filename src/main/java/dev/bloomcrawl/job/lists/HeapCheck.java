package dev.bloomcrawl.job.lists;

import dev.bloomcrawl.model.ConfigException;

/** Refuses work that cannot fit in the heap, and says what heap it needs. */
final class HeapCheck {
    private HeapCheck() {}

    static void require(long bytes, String what) {
        if (bytes > Runtime.getRuntime().maxMemory() - (8 << 20)) {
            long megabytes = bytes >> 20;
            throw new ConfigException(what + " needs " + megabytes + " MB, too much for a heap of "
                    + (Runtime.getRuntime().maxMemory() >> 20) + " MB; run with JAVA_OPTS=-Xmx"
                    + (megabytes + megabytes / 8 + 64) + "m");
        }
    }
}
