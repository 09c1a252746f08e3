package dev.bloomcrawl.base.url;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Joins a reference's bytes to a base and hashes them, with no string made and next to nothing checked. For one thread.
 *
 * <p>The guess is only good for finding a URL that is known. Known URLs are canonical, so one that matches proves that the joined
 * bytes needed no escaping or mending, and are what the reference resolves to. Any other guess matches nothing.
 */
public final class FingerprintGuesser {
    private static final int LONGEST = 512;

    private final byte[] base;
    private final int pathStart;
    private final int folderEnd;
    private final boolean hasQuery;
    private final byte[] joined = new byte[LONGEST];
    private int length;

    public FingerprintGuesser(WebUrl url) {
        String text = url.withoutRoute().toString();
        base = text.getBytes(StandardCharsets.ISO_8859_1);
        pathStart = url.pathStart();
        folderEnd = text.lastIndexOf('/', url.pathEnd() - 1) + 1;
        hasQuery = url.hasQuery();
    }

    /** Returns the length of the URL behind the latest guess. */
    public int length() {
        return length;
    }

    /** Returns null for a reference that leads to a query, is long, or may name a scheme or host in an unusual way. */
    public @Nullable Fingerprint guess(byte[] bytes, int start, int end) {
        int stop = start;
        int colon = -1;
        for (byte c; stop < end && (c = bytes[stop]) != '#'; stop++) {
            if (c == '?') {
                return null;
            }
            colon = c == ':' && colon < 0 ? stop : colon;
        }
        int from = start;
        int kept;
        if (stop == start) {
            kept = hasQuery ? LONGEST + 1 : base.length;
        } else if (bytes[start] == '/') {
            kept = stop > start + 1 && bytes[start + 1] == '/' ? LONGEST + 1 : pathStart;
        } else if (colon >= 0) {
            // Any other start than a whole URL's matches nothing, but for the key of a sitemap.
            kept = bytes[start] == 'h' ? 0 : LONGEST + 1;
        } else {
            kept = folderEnd;
            for (;
                    from + 2 < stop && bytes[from] == '.' && bytes[from + 1] == '.' && bytes[from + 2] == '/';
                    from += 3) {
                kept = parentEnd(kept);
            }
        }
        length = kept + stop - from;
        if (length > LONGEST) {
            return null;
        }
        System.arraycopy(base, 0, joined, 0, kept);
        System.arraycopy(bytes, from, joined, kept, stop - from);
        return Fingerprint.of(joined, length);
    }

    private int parentEnd(int end) {
        int slash = end - 2;
        while (slash > pathStart && base[slash] != '/') {
            slash--;
        }
        return Math.max(slash, pathStart) + 1;
    }
}
