package dev.bloomcrawl.base.text;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.stream.Stream;

/** Hashes of texts. They are stored, so they must not change. */
public final class Hashes {
    private static final Hasher64 HASH = Hashing.xxh3_64();

    private Hashes() {}

    public static long of(String text) {
        return HASH.hashCharsToLong(text);
    }

    /** Returns a hash that depends neither on the order nor on repeats. */
    public static long ofSet(Stream<String> texts) {
        return texts.mapToLong(Hashes::of).distinct().sum();
    }
}
