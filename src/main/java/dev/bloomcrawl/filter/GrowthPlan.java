package dev.bloomcrawl.filter;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The sizes of a stripe's layers. Each holds twice the keys of the one before, and their rates add up to less than the
 * rate asked for, however many there are.
 */
final class GrowthPlan {
    /** Most filters never grow, so the first layer gets nearly all of the rate. */
    private static final double FIRST_SHARE = 0.93;

    private static final double LATER_SHARE = 0.06;

    final long expectedKeys;
    final double rate;
    final int stripes;
    final int cellBits;
    private final Map<Integer, Geometry> geometries = new ConcurrentHashMap<>();

    GrowthPlan(long expectedKeys, double rate, int stripes, int cellBits) {
        if (expectedKeys < 1) {
            throw new IllegalArgumentException("the expected number of keys must be at least 1, not " + expectedKeys);
        }
        if (!(rate >= 1e-15 && rate <= 0.5)) {
            throw new IllegalArgumentException("the false-positive rate must be from 1e-15 to 0.5, not " + rate);
        }
        if (stripes < 1 || stripes > Probes.MAX_STRIPES || Integer.bitCount(stripes) != 1) {
            throw new IllegalArgumentException("stripes must be a power of two from 1 to 65536, not " + stripes);
        }
        this.expectedKeys = expectedKeys;
        this.rate = rate;
        this.stripes = stripes;
        this.cellBits = cellBits;
    }

    Stripe[] emptyStripes() {
        Stripe[] empty = new Stripe[stripes];
        Arrays.setAll(empty, i -> new Stripe(this, newLayer(0)));
        return empty;
    }

    Layer newLayer(int index) {
        Geometry geometry = geometry(index);
        long largest = (long) ((Layer.MAX_BLOCKS - 1) * geometry.load() / geometry.blocksPerKey());
        long keys = (long) Math.min((double) largest, Math.scalb(firstCapacity(), index));
        long blocks = geometry.blocksFor(keys);
        long capacity =
                Math.round(Geometry.takenForNew((double) keys, blocks, geometry.blocksPerKey(), geometry.probes()));
        return new Layer(capacity, blocks, geometry.blocksPerKey(), geometry.probes(), cellBits);
    }

    long initialBytes() {
        return (long) ((double) geometry(0).blocksFor((long) firstCapacity())
                * stripes
                * Geometry.BLOCK_CELLS
                * cellBits
                / 8);
    }

    /** Keys spread unevenly; four standard deviations of slack keep every stripe from growing early. */
    private double firstCapacity() {
        double mean = (double) expectedKeys / stripes;
        return Math.ceil(mean + 4 * Math.sqrt(mean));
    }

    private Geometry geometry(int index) {
        // The sum of 1 / (i (i + 1)) is 1.
        return geometries.computeIfAbsent(
                index, i -> Geometry.forRate(rate * (i == 0 ? FIRST_SHARE : LATER_SHARE / (i * (i + 1.0)))));
    }
}
