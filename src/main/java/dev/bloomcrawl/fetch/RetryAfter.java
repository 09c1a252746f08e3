package dev.bloomcrawl.fetch;

import java.time.Duration;
import java.time.Instant;
import okhttp3.Headers;

/** The Retry-After header (RFC 9110 section 10.2.3): a number of seconds, or a date. */
final class RetryAfter {
    private static final double LONGEST_SECONDS = 1e9;

    private RetryAfter() {}

    /** Returns zero for a header that is missing, unreadable or in the past. */
    static Duration of(Headers headers, long nowMillis) {
        String value = headers.get("Retry-After");
        if (value != null && value.matches("\\d+(\\.\\d+)?")) {
            return Duration.ofMillis((long) (1000 * Math.min(LONGEST_SECONDS, Double.parseDouble(value))));
        }
        Instant until = headers.getInstant("Retry-After");
        if (until == null) {
            return Duration.ZERO;
        }
        // Measured on the server's own clock where it shows it, as ours may differ.
        Instant sent = headers.getInstant("Date");
        Duration wait = Duration.between(sent != null ? sent : Instant.ofEpochMilli(nowMillis), until);
        return wait.isNegative() ? Duration.ZERO : wait;
    }
}
