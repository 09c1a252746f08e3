package dev.bloomcrawl.filter;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.util.function.ToDoubleFunction;

/**
 * A set that may wrongly say "present", but never wrongly says "absent".
 *
 * <p>Any number of threads may use it. All cells of a key lie in one stripe and change only under that stripe's lock,
 * so of the threads that add one key at most one is told that it is new; a false positive means that none is. Look-ups
 * take no lock, and see every add that has returned.
 */
public abstract sealed class Filter permits BloomFilter, CountingBloomFilter {
    static final int DEFAULT_STRIPES = 64;

    final GrowthPlan plan;
    final Stripe[] stripes;

    Filter(GrowthPlan plan, Stripe[] stripes) {
        this.plan = plan;
        this.stripes = stripes;
    }

    /** Adds the UTF-8 bytes of a text, and returns whether they were surely new. */
    public final boolean add(String key) {
        HashValue128 hash = KeyBatch.hash(key);
        return addHash(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** Adds the keys in order; each one's {@linkplain KeyBatch#answer answer} is whether it was surely new. */
    public final void add(KeyBatch keys) {
        warmCache(keys);
        for (int i = 0; i < keys.size(); i++) {
            keys.answers[i] = addHash(keys.highs[i], keys.lows[i]);
        }
    }

    /** Adds a key by the two halves of its XXH3-128 hash, and returns whether it was surely new. */
    public abstract boolean addHash(long high, long low);

    /** Returns false if the text is surely absent. */
    public final boolean mightContain(String key) {
        HashValue128 hash = KeyBatch.hash(key);
        return mightContainHash(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** Looks the keys up; each one's {@linkplain KeyBatch#answer answer} is false if it is surely absent. */
    public final void mightContain(KeyBatch keys) {
        warmCache(keys);
        for (int i = 0; i < keys.size(); i++) {
            keys.answers[i] = mightContainHash(keys.highs[i], keys.lows[i]);
        }
    }

    /** Returns false if the key with this XXH3-128 hash is surely absent. */
    public abstract boolean mightContainHash(long high, long low);

    /** Returns the adds that were answered "new"; for a counting filter, all adds less the removes. */
    public final long keys() {
        return (long) sum(layer -> layer.keys);
    }

    /** Returns the size of the arrays. */
    public final long bytes() {
        return (long) sum(layer -> layer.bits.size()) / Byte.SIZE;
    }

    /** Returns the share of cells that are in use. A full filter is near one half. */
    public abstract double fill();

    /** Returns the chance, as the filter stands, that a key never added is taken for present. */
    public abstract double presentRate();

    /** Returns the false-positive rate that the filter was created with. */
    public final double plannedRate() {
        return plan.rate;
    }

    /** Returns the number of keys that the filter was created for. */
    public final long plannedKeys() {
        return plan.expectedKeys;
    }

    /**
     * Reads each key's block in each layer. The places are worked out first, as a loop that only reads keeps the most cache
     * misses in flight.
     */
    final void warmCache(KeyBatch keys) {
        int size = keys.size();
        AtomicBitmap[] bitmaps = keys.bitmaps;
        int[] firstWords = keys.firstWords;
        long sum = 0;
        for (int depth = 0, deepest = 1; depth < deepest; depth++) {
            for (int i = 0; i < size; i++) {
                Layer[] layers = stripeOf(keys.highs[i]).layers();
                deepest = Math.max(deepest, layers.length);
                Layer layer = layers[Math.min(depth, layers.length - 1)];
                bitmaps[i] = layer.bits;
                firstWords[i] = layer.firstWord(keys.highs[i], keys.lows[i]);
            }
            for (int i = 0; i < size; i++) {
                sum += Layer.touch(bitmaps[i], firstWords[i]);
            }
        }
        keys.sink = sum;
    }

    final Stripe stripeOf(long high) {
        return stripes[Probes.stripe(high, stripes.length)];
    }

    final double sum(ToDoubleFunction<Layer> figure) {
        double sum = 0;
        for (Stripe stripe : stripes) {
            sum += stripe.sum(figure);
        }
        return sum;
    }
}
