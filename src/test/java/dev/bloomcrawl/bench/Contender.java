package dev.bloomcrawl.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.hash.Funnels;
import dev.bloomcrawl.filter.AtomicBitmap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.fastfilter.bloom.BlockedBloom;

/** A set of strings that is being compared, sized for a false-positive rate of 0.1%. */
record Contender(Consumer<String> adder, Predicate<String> contains) {
    private static final double RATE = 0.001;

    static Contender guava(int keys) {
        var filter = com.google.common.hash.BloomFilter.create(Funnels.stringFunnel(UTF_8), keys, RATE);
        return new Contender(filter::put, filter::mightContain);
    }

    /** It takes numbers, so it is given XXH3; it takes no rate, and is not thread-safe. */
    static Contender fastFilter(int keys) {
        BlockedBloom filter = BlockedBloom.construct(new long[keys], 24);
        Hasher64 hasher = Hashing.xxh3_64();
        return new Contender(
                key -> filter.add(hasher.hashBytesToLong(key.getBytes(UTF_8))),
                key -> filter.mayContain(hasher.hashBytesToLong(key.getBytes(UTF_8))));
    }

    static Contender hashSet(int keys) {
        Set<String> set = ConcurrentHashMap.newKeySet(keys);
        return new Contender(set::add, set::contains);
    }

    static Contender polynomials(int keys) {
        return textbook(
                keys,
                IntStream.of(7, 11, 13, 31, 37, 61)
                        .<ToIntFunction<String>>mapToObj(seed -> key -> polynomial(key, seed, 0))
                        .toList());
    }

    static Contender bkdrApDjb(int keys) {
        return textbook(keys, List.of(key -> polynomial(key, 131, 0), Contender::ap, key -> polynomial(key, 33, 5381)));
    }

    /** Takes as many bits as the rate would need if the hashes were ideal. */
    private static Contender textbook(int keys, List<ToIntFunction<String>> hashes) {
        long size = (long) (-(double) keys * hashes.size() / Math.log(1 - Math.pow(RATE, 1.0 / hashes.size())));
        AtomicBitmap bits = new AtomicBitmap(size);
        return new Contender(
                key -> {
                    for (ToIntFunction<String> hash : hashes) {
                        bits.set(Integer.toUnsignedLong(hash.applyAsInt(key)) % size);
                    }
                },
                key -> hashes.stream().allMatch(hash -> bits.get(Integer.toUnsignedLong(hash.applyAsInt(key)) % size)));
    }

    private static int polynomial(String key, int factor, int start) {
        int hash = start;
        for (int i = 0; i < key.length(); i++) {
            hash = hash * factor + key.charAt(i);
        }
        return hash;
    }

    private static int ap(String key) {
        int hash = 0;
        for (int i = 0; i < key.length(); i++) {
            hash ^= i % 2 == 0
                    ? (hash << 7) ^ key.charAt(i) ^ (hash >>> 3)
                    : ~((hash << 11) ^ key.charAt(i) ^ (hash >>> 5));
        }
        return hash;
    }
}
