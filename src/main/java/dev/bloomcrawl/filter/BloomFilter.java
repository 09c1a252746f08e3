package dev.bloomcrawl.filter;

import com.dynatrace.hash4j.hashing.HashValue128;
import java.util.function.ToDoubleFunction;

/**
 * A set that may wrongly say "present", at a chosen rate, but never wrongly says "absent". It grows when it is full, so
 * the rate holds however many keys come.
 *
 * <p>Any number of threads may use it. All bits of a key lie in one stripe and change only under that stripe's lock,
 * so of the threads that add one key at most one is told that it is new; a false positive means that none is. Look-ups
 * take no lock, and see every add that has returned.
 */
public final class BloomFilter {
    private static final int DEFAULT_STRIPES = 64;

    final GrowthPlan plan;
    final Stripe[] stripes;

    BloomFilter(GrowthPlan plan, Stripe[] stripes) {
        this.plan = plan;
        this.stripes = stripes;
    }

    /** Creates an empty filter of 64 stripes. */
    public static BloomFilter create(long expectedKeys, double falsePositiveRate) {
        return create(expectedKeys, falsePositiveRate, DEFAULT_STRIPES);
    }

    /**
     * Creates an empty filter.
     *
     * @param expectedKeys how many keys fit before it first grows
     * @param falsePositiveRate from 1e-15 to 0.5
     * @param stripes a power of two, at most 65,536: how many threads can add at once
     */
    public static BloomFilter create(long expectedKeys, double falsePositiveRate, int stripes) {
        GrowthPlan plan = new GrowthPlan(expectedKeys, falsePositiveRate, stripes);
        Stripe[] empty = new Stripe[stripes];
        for (int i = 0; i < stripes; i++) {
            empty[i] = new Stripe(plan, plan.newLayer(0));
        }
        return new BloomFilter(plan, empty);
    }

    /** Returns the bytes of heap that {@link #create(long, double, int)} would take, without taking them. */
    public static long bytesNeeded(long expectedKeys, double falsePositiveRate, int stripes) {
        return new GrowthPlan(expectedKeys, falsePositiveRate, stripes).initialBytes();
    }

    /** Adds the UTF-8 bytes of a text, and returns whether they were surely new. */
    public boolean add(String key) {
        HashValue128 hash = KeyBatch.hash(key);
        return addHash(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** Adds a key by the two halves of its XXH3-128 hash, and returns whether it was surely new. */
    public boolean addHash(long high, long low) {
        return stripeOf(high).add(high, low);
    }

    /** Adds the keys in order; each one's {@linkplain KeyBatch#answer answer} is whether it was surely new. */
    public void add(KeyBatch keys) {
        warmCache(keys);
        for (int i = 0; i < keys.size(); i++) {
            keys.answers[i] = addHash(keys.highs[i], keys.lows[i]);
        }
    }

    /** Returns false if the text was surely never added. */
    public boolean mightContain(String key) {
        HashValue128 hash = KeyBatch.hash(key);
        return mightContainHash(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** Returns false if the key with this XXH3-128 hash was surely never added. */
    public boolean mightContainHash(long high, long low) {
        return stripeOf(high).contains(high, low);
    }

    /** Looks the keys up; each one's {@linkplain KeyBatch#answer answer} is false if it was surely never added. */
    public void mightContain(KeyBatch keys) {
        warmCache(keys);
        for (int i = 0; i < keys.size(); i++) {
            keys.answers[i] = mightContainHash(keys.highs[i], keys.lows[i]);
        }
    }

    /** Returns the number of adds that were answered "new". */
    public long keys() {
        return (long) sum(layer -> layer.keys);
    }

    /** Returns the size of the bit arrays. */
    public long bytes() {
        return (long) sum(layer -> layer.bits.size()) / Byte.SIZE;
    }

    /** Returns the share of bits that are set, worked out from the number of keys. A full filter is near one half. */
    public double fill() {
        return sum(Layer::expectedSetBits) / sum(layer -> layer.bits.size());
    }

    /** Returns the chance, as the filter stands, that a key never added is taken for present. */
    public double presentRate() {
        return sum(Layer::rate) / stripes.length;
    }

    /** Returns the false-positive rate that the filter was created with, and stays under. */
    public double plannedRate() {
        return plan.rate;
    }

    /** Returns the number of keys that the filter was created for. */
    public long plannedKeys() {
        return plan.expectedKeys;
    }

    private void warmCache(KeyBatch keys) {
        long sum = 0;
        for (int i = 0; i < keys.size(); i++) {
            sum += stripeOf(keys.highs[i]).touch(keys.highs[i], keys.lows[i]);
        }
        keys.sink = sum;
    }

    private Stripe stripeOf(long high) {
        return stripes[Probes.stripe(high, stripes.length)];
    }

    private double sum(ToDoubleFunction<Layer> figure) {
        double sum = 0;
        for (Stripe stripe : stripes) {
            sum += stripe.sum(figure);
        }
        return sum;
    }
}
