package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.url.Fingerprint;

/**
 * A cache of fingerprints, of fixed size and without locks, that forgets at random when it is full.
 *
 * <p>A race can leave the halves of two fingerprints in one slot. That is harmless: a third one would have to agree
 * with them in all 128 bits. Its callers add a fingerprint after a change under the commit log's lock, and act on what
 * they find only through that lock, so no stronger ordering is needed.
 */
public final class RecentFingerprints {
    private static final int WAYS = 4;

    private final long[] halves;
    private final int bucketMask;

    /** Holds at most {@code capacity} fingerprints, of 16 bytes each. */
    public RecentFingerprints(int capacity) {
        int buckets = Integer.highestOneBit(Math.max(1, capacity / WAYS));
        halves = new long[buckets * WAYS * 2];
        bucketMask = buckets - 1;
    }

    /** Returns one with four times the room, and what this holds now. */
    RecentFingerprints larger() {
        RecentFingerprints larger = new RecentFingerprints(4 * capacity());
        for (int slot = 0; slot < halves.length; slot += 2) {
            if (halves[slot] != 0) {
                larger.add(new Fingerprint(halves[slot + 1], halves[slot]));
            }
        }
        return larger;
    }

    int capacity() {
        return halves.length / 2;
    }

    public boolean contains(Fingerprint fingerprint) {
        int bucket = bucketOf(fingerprint);
        for (int slot = bucket; slot < bucket + 2 * WAYS; slot += 2) {
            if (halves[slot] == fingerprint.low() && halves[slot + 1] == fingerprint.high()) {
                return true;
            }
        }
        return false;
    }

    public void add(Fingerprint fingerprint) {
        int bucket = bucketOf(fingerprint);
        int slot = bucket;
        while (slot < bucket + 2 * WAYS && halves[slot] != 0) {
            slot += 2;
        }
        if (slot == bucket + 2 * WAYS) {
            slot = bucket + 2 * ((int) fingerprint.high() & (WAYS - 1));
        }
        halves[slot] = fingerprint.low();
        halves[slot + 1] = fingerprint.high();
    }

    private int bucketOf(Fingerprint fingerprint) {
        return ((int) fingerprint.low() & bucketMask) * WAYS * 2;
    }
}
