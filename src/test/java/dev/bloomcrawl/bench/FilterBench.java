package dev.bloomcrawl.bench;

import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.filter.KeyBatch;
import java.util.Locale;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.ThreadParams;

/** {@code scripts/bench filters [JMH_FLAG...]}: the seconds that it takes to fill an empty set, making and hashing each key. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 2)
@Fork(
        value = 1,
        jvmArgs = {"-XX:+UseParallelGC", "-XX:+UseTransparentHugePages", "-Xms10g", "-Xmx10g", "-Xmn512m"})
public class FilterBench {
    private static final int STRANGERS = 5_000_000;

    @Param({"bloomcrawl", "bloomcrawl-batch", "guava", "fastfilter", "hash-set", "polynomials", "bkdr-ap-djb"})
    public String set;

    @Param("50000000")
    public int keys;

    private Contender contender;
    private BloomFilter ours;
    private long heapBefore;

    @Setup(Level.Iteration)
    public void create() {
        contender = null;
        ours = null;
        heapBefore = liveHeap();
        contender = switch (set) {
            case "guava" -> Contender.guava(keys);
            case "fastfilter" -> Contender.fastFilter(keys);
            case "hash-set" -> Contender.hashSet(keys);
            case "polynomials" -> Contender.polynomials(keys);
            case "bkdr-ap-djb" -> Contender.bkdrApDjb(keys);
            default -> {
                ours = BloomFilter.create(keys, 0.001);
                yield new Contender(ours::add, ours::mightContain);
            }
        };
    }

    @Benchmark
    public void fill(ThreadParams threads) {
        UrlKeys urls = new UrlKeys();
        KeyBatch batch = set.equals("bloomcrawl-batch") ? new KeyBatch(64) : null;
        int step = threads.getThreadCount();
        for (long i = threads.getThreadIndex(); i < keys; i += step) {
            if (batch == null) {
                contender.adder().accept(urls.text(i));
                continue;
            }
            batch.add(urls.text(i));
            if (batch.isFull() || i + step >= keys) {
                ours.add(batch);
                batch.clear();
            }
        }
    }

    @TearDown(Level.Iteration)
    public void describe() {
        double bitsPerKey = 8.0 * (liveHeap() - heapBefore) / keys;
        UrlKeys urls = new UrlKeys();
        long start = System.nanoTime();
        long wrong = LongStream.range(keys, (long) keys + STRANGERS)
                .filter(i -> contender.contains().test(urls.text(i)))
                .count();
        System.out.printf(
                Locale.ROOT,
                "%s: %.1f bits a key, %.3f%% false positives, %.1f M single look-ups/s; ",
                set,
                bitsPerKey,
                100.0 * wrong / STRANGERS,
                STRANGERS * 1e3 / (System.nanoTime() - start));
    }

    private static long liveHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
