package dev.bloomcrawl.output.files;

import java.io.InputStream;
import java.net.InetAddress;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response, for an archive.
 *
 * @param original for a 304, the capture that it confirms; otherwise null
 * @param body opens the body as it was sent, without chunks; it is read twice
 * @param cutBecause a value of WARC-Truncated, or null if the body is whole
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Capture(
        String url,
        Instant date,
        @Nullable InetAddress address,
        byte[] requestHead,
        byte[] responseHead,
        @Nullable Original original,
        Supplier<InputStream> body,
        long bodyLength,
        @Nullable String cutBecause) {
    /** An earlier response, as a revisit names it. */
    public record Original(String url, Instant date) {}
}
