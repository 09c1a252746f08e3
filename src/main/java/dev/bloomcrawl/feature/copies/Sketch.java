package dev.bloomcrawl.feature.copies;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.IntStream;

/**
 * A few hashes from which the overlap of two large sets can be estimated: the smallest hashes of a set's members, which
 * is bottom-k MinHash. A set that is no larger than its sketch is compared exactly.
 *
 * @param size the number of distinct members
 * @param smallest in ascending order
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Sketch(int size, int[] smallest) {
    private static final int KEPT = 128;

    static Sketch of(IntStream hashes) {
        int[] sorted = hashes.toArray();
        Arrays.sort(sorted);
        int distinct = 0;
        for (int i = 0; i < sorted.length; i++) {
            if (i == 0 || sorted[i] != sorted[i - 1]) {
                sorted[distinct++] = sorted[i];
            }
        }
        return new Sketch(distinct, Arrays.copyOf(sorted, Math.min(KEPT, distinct)));
    }

    static Sketch parse(String saved) {
        IntBuffer numbers = ByteBuffer.wrap(Base64.getDecoder().decode(saved)).asIntBuffer();
        int size = numbers.get();
        int[] smallest = new int[numbers.remaining()];
        numbers.get(smallest);
        return new Sketch(size, smallest);
    }

    String save() {
        ByteBuffer bytes = ByteBuffer.allocate(4 + 4 * smallest.length);
        bytes.asIntBuffer().put(size).put(smallest);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    /** Estimates how many members are in only one of the two sets. */
    double differences(Sketch other) {
        int union = 0;
        int shared = 0;
        // Past its last hash, a full sketch says nothing of its set.
        long known = Math.min(knownUpTo(), other.knownUpTo());
        for (int i = 0, j = 0; i < smallest.length || j < other.smallest.length; union++) {
            long mine = i < smallest.length ? smallest[i] : Long.MAX_VALUE;
            long theirs = j < other.smallest.length ? other.smallest[j] : Long.MAX_VALUE;
            if (Math.min(mine, theirs) > known) {
                break;
            }
            shared += mine == theirs ? 1 : 0;
            i += mine <= theirs ? 1 : 0;
            j += theirs <= mine ? 1 : 0;
        }
        return union == 0
                ? 0
                : Math.max(
                        Math.abs(size - other.size),
                        (double) (union - shared) / (union + shared) * (size + other.size));
    }

    private long knownUpTo() {
        return size > smallest.length ? smallest[smallest.length - 1] : Integer.MAX_VALUE;
    }
}
