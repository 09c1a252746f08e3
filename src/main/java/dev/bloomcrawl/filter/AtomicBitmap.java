package dev.bloomcrawl.filter;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A fixed number of bits, all clear at first, that any number of threads may change at once. Of the threads that set
 * (or clear) one bit, exactly one is told that it changed it.
 */
public final class AtomicBitmap {
    /** JVMs refuse arrays within a few elements of the largest int. */
    static final long MAX_BITS = (Integer.MAX_VALUE - 8L) * Long.SIZE;

    private final AtomicLongArray words;
    private final long size;

    /** Creates a bitmap of {@code size} bits, which takes {@code size / 8} bytes of heap: 512 MiB for 2<sup>32</sup>. */
    public AtomicBitmap(long size) {
        if (size < 0 || size > MAX_BITS) {
            throw new IllegalArgumentException("a bitmap holds 0 to " + MAX_BITS + " bits, not " + size);
        }
        this.size = size;
        this.words = new AtomicLongArray((int) ((size + Long.SIZE - 1) / Long.SIZE));
    }

    /** Returns the number of bits, set or not. */
    public long size() {
        return size;
    }

    /** Returns whether a bit is set. */
    public boolean get(long index) {
        return (words.get(wordOf(index)) & (1L << index)) != 0;
    }

    /** Sets a bit, and returns whether it was clear. */
    public boolean set(long index) {
        return change(index, 1L << index);
    }

    /** Clears a bit, and returns whether it was set. */
    public boolean clear(long index) {
        return change(index, 0);
    }

    /** Counts the set bits. A bit that changes during the count may be counted either way. */
    public long count() {
        long count = 0;
        for (int i = 0; i < words.length(); i++) {
            count += Long.bitCount(words.get(i));
        }
        return count;
    }

    /** Returns the lowest set bit that is not below {@code from}, which may be the size, or -1 if there is none. */
    public long nextSet(long from) {
        long mask = -1L << Objects.checkIndex(from, size + 1);
        for (int i = (int) (from >>> 6); i < words.length(); i++, mask = -1L) {
            long word = words.get(i) & mask;
            if (word != 0) {
                return (long) i * Long.SIZE + Long.numberOfTrailingZeros(word);
            }
        }
        return -1;
    }

    int wordCount() {
        return words.length();
    }

    long word(int index) {
        return words.getAcquire(index);
    }

    /** Reads a word with no ordering, for callers that hold the writers' lock or ignore the value. */
    long plainWord(int index) {
        return words.getPlain(index);
    }

    /** Replaces a word without a compare-and-set, for callers whose own lock keeps other writers out. */
    void putWord(int index, long value) {
        words.setRelease(index, value);
    }

    /**
     * Sets bits of a word, under the writers' lock, and returns those that were clear. The write needs no ordering: bits are
     * only set, so a reader loses none whichever value it sees, and releasing the lock publishes it.
     */
    long setInWord(int index, long mask) {
        long before = words.getPlain(index);
        words.setPlain(index, before | mask);
        return mask & ~before;
    }

    private boolean change(long index, long wanted) {
        int word = wordOf(index);
        long mask = 1L << index;
        while (true) {
            long before = words.get(word);
            if ((before & mask) == wanted) {
                return false;
            }
            if (words.compareAndSet(word, before, before ^ mask)) {
                return true;
            }
        }
    }

    private int wordOf(long index) {
        return (int) (Objects.checkIndex(index, size) >>> 6);
    }
}
