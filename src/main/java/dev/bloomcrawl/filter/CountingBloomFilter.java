package dev.bloomcrawl.filter;

import com.dynatrace.hash4j.hashing.HashValue128;

/**
 * A filter of 4-bit counters, from which keys can be removed. It is four times the size of a {@link BloomFilter}.
 *
 * <p>Every add counts, so a key that was added twice needs two removes. There is no false negative as long as only
 * added keys are removed. Removing any other key does nothing if the filter knows it to be absent; but if it is a false
 * positive, the counts of other keys are lowered, and <em>those may then be reported absent</em>.
 *
 * <p>A counter that reaches 15 stays there, so a key that was added 15 times may stay present for ever.
 *
 * <p>It does not grow, because a remove could not tell which layer had the key. Past its planned size it stays free of
 * false negatives, but its {@linkplain #presentRate rate} rises, and falls again as keys are removed.
 */
public final class CountingBloomFilter extends Filter {
    CountingBloomFilter(GrowthPlan plan, Stripe[] stripes) {
        super(plan, stripes);
    }

    /**
     * Creates an empty filter.
     *
     * @param expectedKeys the most distinct keys that it will hold at once
     * @param falsePositiveRate from 1e-15 to 0.5
     */
    public static CountingBloomFilter create(long expectedKeys, double falsePositiveRate) {
        GrowthPlan plan = new GrowthPlan(expectedKeys, falsePositiveRate, DEFAULT_STRIPES, Counters.BITS);
        return new CountingBloomFilter(plan, plan.emptyStripes());
    }

    @Override
    public boolean addHash(long high, long low) {
        Stripe stripe = stripeOf(high);
        synchronized (stripe) {
            Layer layer = stripe.layers()[0];
            layer.keys++;
            return Counters.step(layer, high, low, 1);
        }
    }

    @Override
    public boolean mightContainHash(long high, long low) {
        return Counters.contains(stripeOf(high).layers()[0], high, low);
    }

    /** Undoes one add of a text, and returns false, changing nothing, if it is surely absent. */
    public boolean remove(String key) {
        HashValue128 hash = KeyBatch.hash(key);
        return removeHash(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** Removes the keys in order; each one's {@linkplain KeyBatch#answer answer} is false if it was surely absent. */
    public void remove(KeyBatch keys) {
        warmCache(keys);
        for (int i = 0; i < keys.size(); i++) {
            keys.answers[i] = removeHash(keys.highs[i], keys.lows[i]);
        }
    }

    /** Returns the share of counters that are not zero. This reads the whole filter. */
    @Override
    public double fill() {
        return sum(layer -> Counters.meanFill(layer, 1)) / stripes.length;
    }

    /** Returns the chance, as the filter stands, that a key never added is taken for present. This reads all of it. */
    @Override
    public double presentRate() {
        return sum(layer -> Math.pow(Counters.meanFill(layer, layer.probes), layer.blocksPerKey)) / stripes.length;
    }

    private boolean removeHash(long high, long low) {
        Stripe stripe = stripeOf(high);
        synchronized (stripe) {
            Layer layer = stripe.layers()[0];
            if (!Counters.contains(layer, high, low)) {
                return false;
            }
            Counters.step(layer, high, low, -1);
            layer.keys = Math.max(0, layer.keys - 1);
            return true;
        }
    }
}
