package dev.bloomcrawl.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

/** Distinct URL-shaped keys of 60 bytes, one for each number below 10^12. For one thread. */
public final class UrlKeys {
    private final byte[] key = "https://www.site000.example/articles/000000000000/index.html".getBytes(US_ASCII);

    private long thousands;

    /** Returns an array that the next call overwrites. */
    byte[] bytes(long number) {
        int last = (int) (number % 1000);
        put(last, 16);
        put(last, 46);
        // Keys mostly come in order, and making them should cost little beside what is measured.
        if (number / 1000 != thousands) {
            thousands = number / 1000;
            put((int) (thousands % 1000), 43);
            put((int) (thousands / 1000 % 1000), 40);
            put((int) (thousands / 1_000_000), 37);
        }
        return key;
    }

    public String text(long number) {
        return new String(bytes(number), ISO_8859_1);
    }

    private void put(int threeDigits, int start) {
        key[start] = (byte) ('0' + threeDigits / 100);
        key[start + 1] = (byte) ('0' + threeDigits / 10 % 10);
        key[start + 2] = (byte) ('0' + threeDigits % 10);
    }
}
