package dev.bloomcrawl.output;

import java.io.InputStream;
import java.net.InetAddress;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response, for an archive.
 *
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
        boolean notModified,
        Supplier<InputStream> body,
        long bodyLength,
        @Nullable String cutBecause) {}
