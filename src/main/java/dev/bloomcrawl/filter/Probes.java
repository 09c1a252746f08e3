package dev.bloomcrawl.filter;

/**
 * Where a 128-bit hash falls. The top bits of its high half choose the stripe and the rest of that half the block;
 * its low half chooses the cells in the block. This is part of the file format.
 */
final class Probes {
    static final int MAX_STRIPES = 1 << 16;

    private static final long STEP = 0xd1342543de82ef95L;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private Probes() {}

    static int stripe(long high, int stripes) {
        return (int) (high >>> 48) & (stripes - 1);
    }

    /** Returns the key's {@code nth} block, out of {@code blocks}. */
    static int block(long high, long low, int nth, int blocks) {
        long bits = nth == 0 ? high << 16 : mix(high + mix(low + nth));
        return (int) Math.multiplyHigh(bits >>> 1, 2L * blocks);
    }

    /** Returns the state that gives the first cell in the key's {@code nth} block. */
    static long first(long high, long low, int nth) {
        return nth == 0 ? low : mix(low + mix(high + nth));
    }

    static long next(long state) {
        return state * STEP + GOLDEN_RATIO;
    }

    /** Returns a cell from 0 to 511. */
    static int cell(long state) {
        return (int) (state >>> 55);
    }

    private static long mix(long value) {
        long mixed = (value ^ (value >>> 32)) * STEP;
        mixed = (mixed ^ (mixed >>> 29)) * GOLDEN_RATIO;
        return mixed ^ (mixed >>> 32);
    }
}
