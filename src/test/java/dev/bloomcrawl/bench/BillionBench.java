package dev.bloomcrawl.bench;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.filter.Filter;
import dev.bloomcrawl.filter.FilterFile;
import dev.bloomcrawl.filter.KeyBatch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.LongStream;

/** {@code scripts/bench billion [KEYS]}: two threads fill a filter at 0.1%, and a third writes it when they are nine tenths through. */
public final class BillionBench {
    private static final long SAMPLE = 10_000_000;

    private BillionBench() {}

    public static void main(String[] args) throws IOException {
        long keys = args.length > 0 ? Long.parseLong(args[0]) : 1_000_000_000;
        Path file = Files.createTempFile("bench", ".bloom");
        try {
            long covered = keys / 10 * 9;
            fill(keys, covered, file);
            long start = System.nanoTime();
            try (InputStream in = Files.newInputStream(file)) {
                Filter loaded = FilterFile.readFrom(in).filter();
                System.out.printf(
                        Locale.ROOT,
                        "loaded in %.1f s; %d false negatives among the keys added before it%n",
                        secondsSince(start),
                        falseNegatives(loaded, covered));
            }
        } finally {
            Files.delete(file);
        }
    }

    private static void fill(long keys, long covered, Path file) throws IOException {
        long start = System.nanoTime();
        BloomFilter filter = BloomFilter.create(keys, 0.001);
        addOnTwoThreads(filter, 0, covered).join();
        CompletableFuture<Double> rest = addOnTwoThreads(filter, covered, keys).thenApply(done -> secondsSince(start));
        long writing = System.nanoTime();
        new Disk().replace(file, new FilterFile(filter, "")::writeTo);
        System.out.printf(
                Locale.ROOT,
                "checkpoint written and synced in %.1f s; adds still going on: %b%n",
                secondsSince(writing),
                !rest.isDone());
        double seconds = rest.join();
        UrlKeys urls = new UrlKeys();
        long wrong = LongStream.range(keys, keys + SAMPLE)
                .filter(i -> filter.mightContain(urls.text(i)))
                .count();
        System.out.printf(
                Locale.ROOT,
                "%d keys in %.1f s, %.3f GB, peak RSS %d MB; %d false negatives, %.4f%% false positives%n",
                keys,
                seconds,
                filter.bytes() / 1e9,
                Launch.peakKilobytes(ProcessHandle.current().pid()) >> 10,
                falseNegatives(filter, keys),
                100.0 * wrong / SAMPLE);
    }

    private static CompletableFuture<Void> addOnTwoThreads(BloomFilter filter, long from, long to) {
        long middle = (from + to) / 2;
        Executor ownThread = task -> new Thread(task).start();
        return CompletableFuture.allOf(
                CompletableFuture.runAsync(() -> add(filter, from, middle), ownThread),
                CompletableFuture.runAsync(() -> add(filter, middle, to), ownThread));
    }

    private static void add(BloomFilter filter, long from, long to) {
        UrlKeys urls = new UrlKeys();
        KeyBatch batch = new KeyBatch(64);
        for (long i = from; i < to; i++) {
            byte[] key = urls.bytes(i);
            batch.add(key, 0, key.length);
            if (batch.isFull() || i == to - 1) {
                filter.add(batch);
                batch.clear();
            }
        }
    }

    private static long falseNegatives(Filter filter, long added) {
        UrlKeys urls = new UrlKeys();
        return new SplittableRandom(1)
                .longs(SAMPLE, 0, added)
                .filter(i -> !filter.mightContain(urls.text(i)))
                .count();
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
