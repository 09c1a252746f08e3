package dev.bloomcrawl.base.text;

import java.time.Instant;

/** Writes times in ISO 8601, always with milliseconds so that they sort as text. The part before those is cached. Thread-safe. */
public final class Timestamps {
    private record Second(long epochSecond, String text) {}

    private static volatile Second latest = new Second(Long.MIN_VALUE, "");

    private Timestamps() {}

    public static String of(long epochMillis) {
        Second second = latest;
        long epochSecond = Math.floorDiv(epochMillis, 1000);
        if (second.epochSecond != epochSecond) {
            second = new Second(
                    epochSecond, Instant.ofEpochSecond(epochSecond).toString().replace('Z', '.'));
            latest = second;
        }
        return second.text
                + Integer.toString(1000 + Math.floorMod(epochMillis, 1000)).substring(1) + "Z";
    }
}
