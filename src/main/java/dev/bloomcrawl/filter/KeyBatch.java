package dev.bloomcrawl.filter;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * Hashed keys that a filter handles together, so that their cache misses overlap, and the filter's answer for each.
 * A batch of 64 is a good size. It can be cleared and used again, by one thread at a time.
 */
public final class KeyBatch {
    private static final Hasher128 XXH3 = Hashing.xxh3_128();

    final long[] highs;
    final long[] lows;
    final boolean[] answers;

    /** Where each key's block lies, while the cache is being warmed. */
    final AtomicBitmap[] bitmaps;

    final int[] firstWords;

    /** Takes the result of reads made only to warm the cache, so that the compiler keeps them. */
    long sink;

    private int size;

    /** Creates an empty batch with room for {@code capacity} keys. */
    public KeyBatch(int capacity) {
        highs = new long[capacity];
        lows = new long[capacity];
        answers = new boolean[capacity];
        bitmaps = new AtomicBitmap[capacity];
        firstWords = new int[capacity];
    }

    /** Appends the UTF-8 bytes of a text as a key. */
    public void add(String key) {
        byte[] bytes = key.getBytes(StandardCharsets.UTF_8);
        add(bytes, 0, bytes.length);
    }

    /** Appends a range of bytes as a key. */
    public void add(byte[] bytes, int offset, int length) {
        HashValue128 hash = XXH3.hashBytesTo128Bits(bytes, offset, length);
        addHash(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** Appends a key by the two halves of its XXH3-128 hash. */
    public void addHash(long high, long low) {
        highs[size] = high;
        lows[size] = low;
        size++;
    }

    /** Returns what the filter last answered for the key at {@code index}. */
    public boolean answer(int index) {
        return answers[Objects.checkIndex(index, size)];
    }

    /** Returns the number of keys. */
    public int size() {
        return size;
    }

    /** Returns whether there is no room for another key. */
    public boolean isFull() {
        return size == highs.length;
    }

    /** Empties the batch. */
    public void clear() {
        size = 0;
    }

    static HashValue128 hash(String key) {
        return XXH3.hashBytesTo128Bits(key.getBytes(StandardCharsets.UTF_8));
    }
}
