package dev.bloomcrawl.frontier;

import dev.bloomcrawl.url.Fingerprint;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A cache of fingerprints, of fixed size and without locks, that forgets at random when it is full.
 *
 * <p>A race can leave the halves of two fingerprints in one slot. That is harmless: a third one would have to agree
 * with them in all 128 bits.
 */
public final class RecentFingerprints {
    private static final int WAYS = 4;

    private final AtomicLongArray halves;
    private final int bucketMask;

    /** Holds at most {@code capacity} fingerprints, of 16 bytes each. */
    public RecentFingerprints(int capacity) {
        int buckets = Integer.highestOneBit(Math.max(1, capacity / WAYS));
        halves = new AtomicLongArray(buckets * WAYS * 2);
        bucketMask = buckets - 1;
    }

    public boolean contains(Fingerprint fingerprint) {
        int bucket = bucketOf(fingerprint);
        for (int slot = bucket; slot < bucket + 2 * WAYS; slot += 2) {
            if (halves.getAcquire(slot) == fingerprint.low() && halves.getAcquire(slot + 1) == fingerprint.high()) {
                return true;
            }
        }
        return false;
    }

    public void add(Fingerprint fingerprint) {
        int bucket = bucketOf(fingerprint);
        int slot = bucket;
        while (slot < bucket + 2 * WAYS && halves.getAcquire(slot) != 0) {
            slot += 2;
        }
        if (slot == bucket + 2 * WAYS) {
            slot = bucket + 2 * ((int) fingerprint.high() & (WAYS - 1));
        }
        halves.setRelease(slot, fingerprint.low());
        halves.setRelease(slot + 1, fingerprint.high());
    }

    private int bucketOf(Fingerprint fingerprint) {
        return ((int) fingerprint.low() & bucketMask) * WAYS * 2;
    }
}
