package dev.bloomcrawl.filter;

import java.util.Objects;

/**
 * Tells, for each number below its size, whether it was added never, once or more than once. All 2<sup>32</sup> unsigned
 * integers take 1 GiB. Any number of threads may add at once: of those that add one number, exactly one is told {@code
 * NEVER} and at most one {@code ONCE}.
 */
public final class TwoBitMap {
    /** How often a number was added. */
    public enum Seen {
        /** Not at all. */
        NEVER,
        /** Exactly once. */
        ONCE,
        /** Twice or more. */
        MORE_THAN_ONCE
    }

    /** The first add of n sets bit 2n, and every later one bit 2n + 1. */
    private final AtomicBitmap bits;

    /** Creates a map of the numbers from 0 to {@code size - 1}, which takes {@code size / 4} bytes of heap. */
    public TwoBitMap(long size) {
        if (size < 0 || size > AtomicBitmap.MAX_BITS / 2) {
            throw new IllegalArgumentException(
                    "a map holds 0 to " + AtomicBitmap.MAX_BITS / 2 + " numbers, not " + size);
        }
        bits = new AtomicBitmap(2 * size);
    }

    /** Returns how many numbers it can hold. */
    public long size() {
        return bits.size() / 2;
    }

    /** Counts a number, and returns how often it had been added before. */
    public Seen add(long number) {
        long first = 2 * Objects.checkIndex(number, size());
        return bits.set(first) ? Seen.NEVER : bits.set(first + 1) ? Seen.ONCE : Seen.MORE_THAN_ONCE;
    }

    /** Returns how often a number has been added. */
    public Seen get(long number) {
        long first = 2 * Objects.checkIndex(number, size());
        return bits.get(first + 1) ? Seen.MORE_THAN_ONCE : bits.get(first) ? Seen.ONCE : Seen.NEVER;
    }

    /** Returns the lowest number that has been added and is not below {@code from}, or -1 if there is none. */
    public long nextAdded(long from) {
        return bits.nextSet(2 * Objects.checkIndex(from, size() + 1)) >> 1;
    }
}
