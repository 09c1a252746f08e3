package dev.bloomcrawl.testing;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

public final class Race {
    private Race() {}

    /** Starts one task on several threads at the same moment, and adds up what they return. */
    public static long sum(int threads, LongSupplier task) {
        Phaser start = new Phaser(threads);
        List<CompletableFuture<Long>> results = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            return task.getAsLong();
                        },
                        runnable -> new Thread(runnable).start()))
                .limit(threads)
                .toList();
        return results.stream().mapToLong(CompletableFuture::join).sum();
    }
}
