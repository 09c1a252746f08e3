package dev.bloomcrawl.filter;

/** Reads a layer's cells as 4-bit counters, 16 to a word from its low end. Writers hold the lock of its stripe. */
final class Counters {
    static final int BITS = 4;

    private static final long STUCK = 15;
    private static final int PER_WORD = Long.SIZE / BITS;
    private static final int BLOCK_WORDS = Geometry.BLOCK_CELLS / PER_WORD;

    private Counters() {}

    static boolean contains(Layer layer, long high, long low) {
        for (int nth = 0; nth < layer.blocksPerKey; nth++) {
            int base = Probes.block(high, low, nth, layer.blocks) * BLOCK_WORDS;
            long state = Probes.first(high, low, nth);
            for (int probe = 0; probe < layer.probes; probe++, state = Probes.next(state)) {
                int cell = Probes.cell(state);
                if (countIn(layer.bits.word(base + cell / PER_WORD), cell) == 0) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Moves a key's counters one up or down, and returns whether any was zero. */
    static boolean step(Layer layer, long high, long low, long step) {
        boolean anyZero = false;
        for (int nth = 0; nth < layer.blocksPerKey; nth++) {
            int base = Probes.block(high, low, nth, layer.blocks) * BLOCK_WORDS;
            long state = Probes.first(high, low, nth);
            for (int probe = 0; probe < layer.probes; probe++, state = Probes.next(state)) {
                int cell = Probes.cell(state);
                int index = base + cell / PER_WORD;
                long word = layer.bits.word(index);
                long count = countIn(word, cell);
                anyZero |= count == 0;
                // A key that was never added may probe one counter more often than it counts.
                if (count != STUCK && count + step >= 0) {
                    layer.bits.putWord(index, word + (step << shiftOf(cell)));
                }
            }
        }
        return anyZero;
    }

    /** Returns the mean, over the blocks, of a power of the share of counters that are not zero. */
    static double meanFill(Layer layer, int power) {
        double sum = 0;
        for (int block = 0; block < layer.blocks; block++) {
            int used = 0;
            for (int i = 0; i < BLOCK_WORDS; i++) {
                long word = layer.bits.word(block * BLOCK_WORDS + i);
                used += Long.bitCount((word | (word >>> 1) | (word >>> 2) | (word >>> 3)) & 0x1111111111111111L);
            }
            sum += Math.pow((double) used / Geometry.BLOCK_CELLS, power);
        }
        return sum / layer.blocks;
    }

    private static long countIn(long word, int cell) {
        return (word >>> shiftOf(cell)) & STUCK;
    }

    private static int shiftOf(int cell) {
        return cell % PER_WORD * BITS;
    }
}
