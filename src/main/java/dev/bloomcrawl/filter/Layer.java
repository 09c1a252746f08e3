package dev.bloomcrawl.filter;

/** One blocked Bloom filter of fixed size. Any thread may read it; writers hold the lock of its stripe. Its methods take a cell for one bit; {@link Counters} has those for four. */
final class Layer {
    private static final int BLOCK_WORDS = Geometry.BLOCK_CELLS / Long.SIZE;
    static final long MAX_BLOCKS = AtomicBitmap.MAX_BITS / Geometry.BLOCK_CELLS;

    final long capacity;
    final int blocks;
    final int blocksPerKey;
    final int probes;
    final AtomicBitmap bits;

    /** Read and written under the stripe's lock. */
    long keys;

    Layer(long capacity, long blocks, int blocksPerKey, int probes, int cellBits) {
        this.bits = new AtomicBitmap(blocks * Geometry.BLOCK_CELLS * cellBits);
        this.capacity = capacity;
        this.blocks = (int) blocks;
        this.blocksPerKey = blocksPerKey;
        this.probes = probes;
    }

    boolean contains(long high, long low) {
        for (int nth = 0; nth < blocksPerKey; nth++) {
            int base = Probes.block(high, low, nth, blocks) * BLOCK_WORDS;
            long state = Probes.first(high, low, nth);
            // No early exit: a branch on each random bit costs more than the remaining probes.
            long all = 1;
            for (int probe = 0; probe < probes; probe++, state = Probes.next(state)) {
                int cell = Probes.cell(state);
                all &= bits.word(base + (cell >>> 6)) >>> cell;
            }
            if (all == 0) {
                return false;
            }
        }
        return true;
    }

    /** Sets a key's bits, and returns whether any was clear. */
    boolean add(long high, long low) {
        long changed = 0;
        for (int nth = 0; nth < blocksPerKey; nth++) {
            changed |= addToBlock(Probes.block(high, low, nth, blocks) * BLOCK_WORDS, Probes.first(high, low, nth));
        }
        if (changed == 0) {
            return false;
        }
        keys++;
        return true;
    }

    /** Returns the index of the first word of the key's first block. */
    int firstWord(long high, long low) {
        return Probes.block(high, low, 0, blocks) * BLOCK_WORDS;
    }

    /** Reads both ends of a block, which may lie in two cache lines. */
    static long touch(AtomicBitmap bits, int firstWord) {
        return bits.plainWord(firstWord) + bits.plainWord(firstWord + BLOCK_WORDS - 1);
    }

    /** Returns zero if all the cells were set already. */
    private long addToBlock(int base, long first) {
        long changed = 0;
        long state = first;
        for (int left = probes; left != 0; left--, state = Probes.next(state)) {
            int cell = Probes.cell(state);
            changed |= bits.setInWord(base + (cell >>> 6), 1L << cell);
        }
        return changed;
    }

    double rate() {
        return Geometry.rate(distinctKeys(), blocks, blocksPerKey, probes);
    }

    /** Adds to the count the keys that were false positives when they came. */
    private double distinctKeys() {
        double distinct = (double) keys;
        for (int step = 0; step < 8; step++) {
            double missing = keys - Geometry.takenForNew(distinct, blocks, blocksPerKey, probes);
            distinct += missing;
            if (missing <= keys / 500.0) {
                break;
            }
        }
        return distinct;
    }

    double expectedSetBits() {
        return -bits.size() * Math.expm1(-distinctKeys() * blocksPerKey * probes / bits.size());
    }
}
