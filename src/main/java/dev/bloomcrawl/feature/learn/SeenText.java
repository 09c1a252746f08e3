package dev.bloomcrawl.feature.learn;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.filter.BloomFilter;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The text that a shard's pages have shown, as a Bloom filter of its hashes. It forgets the oldest, which then counts as new:
 * that costs requests, and never a page. Guarded by the learner's lock.
 */
final class SeenText {
    private static final double FALSE_POSITIVES = 1e-4;
    /** Two filters, each with room to spare as it grows. */
    private static final int BYTES_PER_HASH = 8;

    /** For the next run, the store keeps the first new hashes of the latest pages, in a ring of slots. */
    private static final int SLOTS = 8192;

    private static final int HASHES_PER_SLOT = 256;

    private final CommitLog log;
    private final Entries slots;
    private final long capacity;
    private BloomFilter newer;
    private BloomFilter older;
    private long count;
    private long nextSlot;

    SeenText(CommitLog log, Store store, long bytes) {
        this.log = log;
        this.slots = new Entries(log, "slot");
        this.capacity = Math.max(10_000, bytes / BYTES_PER_HASH);
        this.newer = newFilter();
        this.older = newer;
        this.nextSlot = slots.number("");
        store.forEachMetadata(Topic.SEEN_TEXT, (slot, packed) -> {
            for (LongBuffer hashes =
                            ByteBuffer.wrap(Base64.getDecoder().decode(packed)).asLongBuffer();
                    hashes.hasRemaining(); ) {
                add(hashes.get());
            }
        });
    }

    boolean containsAll(long[] hashes) {
        return LongStream.of(hashes).allMatch(this::contains);
    }

    long countNew(long[] hashes) {
        return LongStream.of(hashes).distinct().filter(hash -> !contains(hash)).count();
    }

    /** Adds one page's hashes, the most telling first. */
    void addAll(long[]... lists) {
        ByteBuffer fresh = ByteBuffer.allocate(Long.BYTES * HASHES_PER_SLOT);
        Stream.of(lists)
                .flatMapToLong(LongStream::of)
                .filter(hash -> !contains(hash))
                .forEach(hash -> {
                    add(hash);
                    if (fresh.hasRemaining()) {
                        fresh.putLong(hash);
                    }
                });
        if (fresh.position() > 0) {
            log.put(
                    Topic.SEEN_TEXT.of(Long.toString(nextSlot++ % SLOTS)),
                    Base64.getEncoder().encodeToString(Arrays.copyOf(fresh.array(), fresh.position())));
            slots.put("", nextSlot);
        }
    }

    private boolean contains(long hash) {
        Fingerprint key = keyOf(hash);
        return newer.mightContainHash(key.high(), key.low()) || older.mightContainHash(key.high(), key.low());
    }

    private void add(long hash) {
        if (++count % capacity == 0) {
            older = newer;
            newer = newFilter();
        }
        Fingerprint key = keyOf(hash);
        newer.addHash(key.high(), key.low());
    }

    private static Fingerprint keyOf(long hash) {
        HashValue128 wide = Hashing.xxh3_128().hashTo128Bits(hash, (value, sink) -> sink.putLong(value));
        return new Fingerprint(wide.getMostSignificantBits(), wide.getLeastSignificantBits());
    }

    private BloomFilter newFilter() {
        return BloomFilter.create(capacity, FALSE_POSITIVES, 1);
    }
}
