package dev.bloomcrawl.base.url;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** The XXH3-128 hash of a URL's canonical form. It is part of the store's format and of the filter's. */
public record Fingerprint(long high, long low) {
    private static final Hasher128 XXH3 = Hashing.xxh3_128();

    public static Fingerprint of(String canonical) {
        return of(canonical.getBytes(StandardCharsets.UTF_8));
    }

    static Fingerprint of(byte[] canonical) {
        return of(canonical, canonical.length);
    }

    static Fingerprint of(byte[] canonical, int length) {
        HashValue128 hash = XXH3.hashBytesTo128Bits(canonical, 0, length);
        return new Fingerprint(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** Reads what {@link #hex} wrote. */
    public static Fingerprint ofHex(String hex) {
        return new Fingerprint(HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32));
    }

    public String hex() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Fingerprint that && low == that.low && high == that.high;
    }

    @Override
    public int hashCode() {
        return (int) low;
    }
}
