package dev.bloomcrawl.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

/** Distinct URL-shaped keys of 60 bytes, one for each number below 10^12. For one thread. */
public final class UrlKeys {
    private final byte[] key = "https://www.site000.example/articles/000000000000/index.html".getBytes(US_ASCII);

    /** Returns an array that the next call overwrites. */
    byte[] bytes(long number) {
        put(number % 1000, 19, 3);
        put(number, 49, 12);
        return key;
    }

    public String text(long number) {
        return new String(bytes(number), ISO_8859_1);
    }

    private void put(long number, int end, int digits) {
        long rest = number;
        for (int i = end - 1; i >= end - digits; i--, rest /= 10) {
            key[i] = (byte) ('0' + rest % 10);
        }
    }
}
