package dev.bloomcrawl.filter;

/** A filter of one bit a cell. It grows when it is full, so its rate holds however many keys come. */
public final class BloomFilter extends Filter {
    BloomFilter(GrowthPlan plan, Stripe[] stripes) {
        super(plan, stripes);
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
        GrowthPlan plan = new GrowthPlan(expectedKeys, falsePositiveRate, stripes, 1);
        return new BloomFilter(plan, plan.emptyStripes());
    }

    /** Returns the bytes of heap that {@link #create(long, double, int)} would take, without taking them. */
    public static long bytesNeeded(long expectedKeys, double falsePositiveRate, int stripes) {
        return new GrowthPlan(expectedKeys, falsePositiveRate, stripes, 1).initialBytes();
    }

    @Override
    public boolean addHash(long high, long low) {
        return stripeOf(high).add(high, low);
    }

    @Override
    public boolean mightContainHash(long high, long low) {
        return stripeOf(high).contains(high, low);
    }

    /** Returns the share of bits that are set, worked out from the number of keys. A full filter is near one half. */
    @Override
    public double fill() {
        return sum(Layer::expectedSetBits) / sum(layer -> layer.bits.size());
    }

    @Override
    public double presentRate() {
        return sum(Layer::rate) / stripes.length;
    }
}
