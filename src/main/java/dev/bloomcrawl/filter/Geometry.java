package dev.bloomcrawl.filter;

/**
 * The shape of a blocked Bloom filter: a key sets {@code probes} cells in each of {@code blocksPerKey} blocks of 512
 * cells.
 *
 * <p>Blocks fill unevenly, so the textbook formula promises too much. The number of keys in a block is Poisson
 * distributed, and the false-positive rate is the mean, over that distribution, of one small filter's rate.
 *
 * @param load how many keys a block holds on average when the filter is full
 */
record Geometry(int blocksPerKey, int probes, double load) {
    static final int BLOCK_CELLS = 512;
    static final int MAX_PROBES = 16;

    /** Below this rate a second block costs less memory than more bits in one. */
    private static final double LOWEST_BLOCK_RATE = 1e-4;

    /** Returns the shape that reaches a rate with the fewest cells. */
    static Geometry forRate(double rate) {
        int blocksPerKey = (int) Math.max(1, Math.ceil(Math.log(rate) / Math.log(LOWEST_BLOCK_RATE)));
        double blockRate = Math.pow(rate, 1.0 / blocksPerKey);
        int textbookProbes = (int) Math.ceil(-Math.log(blockRate) / Math.log(2));
        Geometry best = new Geometry(blocksPerKey, 1, 0);
        for (int probes = Math.max(1, textbookProbes - 3); probes <= textbookProbes; probes++) {
            double load = highestLoad(blockRate, probes);
            if (load > best.load) {
                best = new Geometry(blocksPerKey, probes, load);
            }
        }
        return best;
    }

    long blocksFor(long keys) {
        return (long) Math.ceil((double) keys * blocksPerKey / load);
    }

    /** Returns the false-positive rate of a filter of this many blocks, after this many distinct keys. */
    static double rate(double keys, long blocks, int blocksPerKey, int probes) {
        return Math.pow(blockRate(keys * blocksPerKey / blocks, probes), blocksPerKey);
    }

    /** Returns how many of so many distinct keys a filter takes for new, by Simpson's rule. It can count only those. */
    static double takenForNew(double keys, long blocks, int blocksPerKey, int probes) {
        double halfway = rate(keys / 2, blocks, blocksPerKey, probes);
        return keys * (1 - (4 * halfway + rate(keys, blocks, blocksPerKey, probes)) / 6);
    }

    private static double highestLoad(double rate, int probes) {
        double low = 0;
        double high = BLOCK_CELLS;
        for (int step = 0; step < 18; step++) {
            double middle = (low + high) / 2;
            if (blockRate(middle, probes) <= rate) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static double blockRate(double load, int probes) {
        // Past this load the first Poisson term underflows, and the spread between blocks no longer matters.
        if (load > 700) {
            return Math.pow(1 - Math.exp(-load * probes / BLOCK_CELLS), probes);
        }
        double cells = BLOCK_CELLS;
        double oneMissedByKey = Math.pow(1 - 1 / cells, probes);
        double twoMissedByKey = Math.pow(1 - 2 / cells, probes);
        double oneClear = 1;
        double twoClear = 1;
        double chance = Math.exp(-load);
        double rate = 0;
        for (int keys = 1; keys < load + 8 * Math.sqrt(load) + 16; keys++) {
            chance *= load / keys;
            oneClear *= oneMissedByKey;
            twoClear *= twoMissedByKey;
            // The mean of fill^probes, to second order: the fill of so small a filter varies too.
            double fill = 1 - oneClear;
            double variance = oneClear / cells + (1 - 1 / cells) * twoClear - oneClear * oneClear;
            rate += chance * Math.pow(fill, probes) * (1 + probes * (probes - 1) / 2.0 * variance / (fill * fill));
        }
        return rate;
    }
}
