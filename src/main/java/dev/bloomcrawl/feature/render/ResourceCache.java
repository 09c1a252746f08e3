package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.pipeline.KeyedLocks;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.CacheControl;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the responses that rendered pages share, as the browser does not cache what is answered for it. It follows their
 * caching headers. The bodies are scratch files, and those used least recently go first. Thread-safe.
 */
public final class ResourceCache {
    private static final long MOST_BYTES = 512 << 20;

    /** Stands for an entry's headers, and so bounds the heap that entries take at about 4 MB. */
    private static final long LEAST_WEIGHT = 256 << 10;

    /** For scripts, styles and media that say nothing of their freshness. Data that says nothing is not kept. */
    private static final Duration ASSUMED_LIFE = Duration.ofMinutes(10);

    private static final Set<String> HARMLESS_VARY =
            Set.of("", "accept-encoding", "accept", "accept-language", "origin", "user-agent");

    private static final List<String> FRESHNESS_HEADERS =
            List.of("Cache-Control", "Expires", "Date", "ETag", "Last-Modified");

    record Entry(Headers headers, Path body, long freshUntil) {
        boolean isFresh() {
            return System.nanoTime() - freshUntil < 0;
        }

        /** Returns the headers that ask whether it is still good. There may be none. */
        Map<String, String> conditions() {
            String etag = headers.get("ETag");
            String modified = headers.get("Last-Modified");
            return etag != null
                    ? Map.of("If-None-Match", etag)
                    : modified != null ? Map.of("If-Modified-Since", modified) : Map.of();
        }
    }

    final KeyedLocks locks = new KeyedLocks();

    private final Path scratch;
    private final LruCache<Entry> entries = new LruCache<>(MOST_BYTES);

    public ResourceCache(Path scratch) {
        this.scratch = scratch;
    }

    /** Returns null for a request whose response must not be shared. */
    static @Nullable String keyOf(FetchRequest request) {
        Map<String, String> headers = request.headers();
        boolean shared = request.method().equals("GET") && !headers.containsKey("Authorization");
        return shared
                ? String.join(
                        "\n",
                        request.url().toString(),
                        String.valueOf(request.anonymous()),
                        headers.get("Origin"),
                        headers.get("Accept"),
                        headers.get("Accept-Language"))
                : null;
    }

    @Nullable
    Entry get(String key) {
        return entries.get(key);
    }

    /** Returns null if its file was just evicted. */
    static PageNetwork.@Nullable Reply replyOf(Entry entry) {
        try {
            return new PageNetwork.Reply(
                    200, entry.headers(), new FileInputStream(entry.body().toFile()));
        } catch (FileNotFoundException evicted) {
            return null;
        }
    }

    /** Keeps a response, if its headers allow that. */
    void offer(String key, FetchResult response, PageNetwork.Purpose purpose) throws IOException {
        Headers headers =
                response.allHeaders().newBuilder().removeAll("Set-Cookie").build();
        boolean varies = Stream.of(String.join(",", headers.values("Vary")).split(","))
                .anyMatch(name -> !HARMLESS_VARY.contains(name.strip().toLowerCase(Locale.ROOT)));
        Duration life = lifeOf(headers, purpose);
        boolean useful = life.toMillis() > 0 || headers.get("ETag") != null || headers.get("Last-Modified") != null;
        if (response.status() != 200
                || response.isTruncated()
                || varies
                || !useful
                || CacheControl.parse(headers).noStore()) {
            return;
        }
        Path file = Files.createTempFile(scratch, "cached", null);
        // A channel would be closed by the interrupt that ends a page.
        try (InputStream body = response.body().open();
                OutputStream out = new FileOutputStream(file.toFile())) {
            body.transferTo(out);
        }
        keep(key, new Entry(headers, file, System.nanoTime() + life.toNanos()));
    }

    /** Makes an entry fresh again after a 304, whose headers replace those that it has (RFC 9111 section 4.3.4). */
    void renew(String key, Entry entry, Headers notModified, PageNetwork.Purpose purpose) {
        Headers.Builder merged = entry.headers().newBuilder();
        for (String name : FRESHNESS_HEADERS) {
            if (notModified.get(name) != null) {
                merged.removeAll(name);
                notModified.values(name).forEach(value -> merged.addUnsafeNonAscii(name, value));
            }
        }
        Headers headers = merged.build();
        keep(
                key,
                new Entry(
                        headers,
                        entry.body(),
                        System.nanoTime() + lifeOf(headers, purpose).toNanos()));
    }

    private void keep(String key, Entry entry) {
        entries.put(key, entry, Math.max(LEAST_WEIGHT, entry.body().toFile().length())).stream()
                .filter(evicted -> !evicted.body().equals(entry.body()))
                .forEach(evicted -> evicted.body().toFile().delete());
    }

    private static Duration lifeOf(Headers headers, PageNetwork.Purpose purpose) {
        CacheControl control = CacheControl.parse(headers);
        if (control.noCache()) {
            return Duration.ZERO;
        }
        if (control.maxAgeSeconds() >= 0) {
            return Duration.ofSeconds(control.maxAgeSeconds());
        }
        if (headers.get("Expires") != null) {
            Instant expires = headers.getInstant("Expires");
            Instant sent = Objects.requireNonNullElseGet(headers.getInstant("Date"), Instant::now);
            return expires == null || expires.isBefore(sent)
                    ? Duration.ZERO
                    : Collections.min(List.of(Duration.between(sent, expires), Duration.ofDays(365)));
        }
        return purpose == PageNetwork.Purpose.DATA || purpose == PageNetwork.Purpose.FRAME
                ? Duration.ZERO
                : ASSUMED_LIFE;
    }
}
