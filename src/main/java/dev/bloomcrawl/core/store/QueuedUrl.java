package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.url.WebUrl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A URL that is still to be done. Its origin and position are its key in the store.
 * @param position its place in its origin's queue. From the highest bits down: a level, a {@link Priority}, a bit that is clear
 *     if a later pass queued it again, and the order of arrival
 * @param depth links from a seed; for a sitemap, indexes above it
 * @param attempts requests that were made for it and failed
 * @param notBefore nanoseconds since 1970
 * @param chain the redirects that led here
 */
public record QueuedUrl(
        long position,
        WebUrl url,
        Kind kind,
        Hint hint,
        int depth,
        @Nullable String referrer,
        int attempts,
        long notBefore,
        List<Hop> chain) {

    private static final int RANK_SHIFT = 38;
    private static final int LEVEL_SHIFT = RANK_SHIFT + Priority.BITS;
    static final int MAX_LEVEL = (1 << (Long.SIZE - 2 - LEVEL_SHIFT)) - 1;

    /** What was said of a URL where it was found. The store keeps these by ordinal. */
    public enum Hint {
        NONE,
        /** A sitemap lists it, or the user had it released. No guess holds it back. */
        WANTED,
        /** Its link has {@code rel=nofollow}. */
        NOFOLLOW,
        /** Its page names it as another form of itself for programs, such as a feed. */
        ALTERNATE,
        /** An earlier pass fetched it. */
        AGAIN;

        /** Returns whether the URL is asked for, whatever its family has shown. */
        public boolean isBeyondGuesses() {
            return this == WANTED || this == AGAIN;
        }
    }

    /** What the answer is for. The store keeps these by ordinal. */
    public enum Kind {
        PAGE,
        SITEMAP,
        /** A page that has its line already, fetched once more because a redirect led back to it. */
        REVISIT,
        /** What a page embeds: an image, a script, a style sheet. */
        ASSET,
        /** A frame's page that the scope or the depth limit would keep out. Only what it embeds is followed. */
        FRAME,
        /** A frame inside such a frame. Its own frames are not followed, as they could go on without end. */
        INNER_FRAME;

        public boolean hasLine() {
            return this != SITEMAP && this != REVISIT;
        }

        public boolean isEmbedded() {
            return this == ASSET || isFrame();
        }

        public boolean isFrame() {
            return this == FRAME || this == INNER_FRAME;
        }
    }

    /**
     * One redirect of a chain.
     *
     * @param line its line, kept back because the chain may return to it; null if none is owed
     */
    public record Hop(
            WebUrl url, @Nullable String referrer, @Nullable OutputLine line) {
        public Hop withoutLine() {
            return new Hop(url, referrer, null);
        }
    }

    /** Returns an entry that has no place yet. */
    public static QueuedUrl of(WebUrl url, Kind kind, int depth, @Nullable String referrer) {
        return new QueuedUrl(0, url, kind, Hint.NONE, depth, referrer, 0, 0, List.of());
    }

    public static int levelOf(long position) {
        return (int) (position >>> LEVEL_SHIFT);
    }

    /** Returns the {@linkplain Priority#rank rank} in a position. */
    public static int rankOf(long position) {
        return (int) (position >>> RANK_SHIFT);
    }

    /** Returns the priority with which it was queued. */
    public int priority() {
        return rankOf(position) & ((1 << Priority.BITS) - 1);
    }

    QueuedUrl placed(int rank, boolean ahead, long arrival) {
        long place = (long) rank << RANK_SHIFT | (ahead ? 0 : 1L << (RANK_SHIFT - 1)) | arrival;
        return new QueuedUrl(place, url, kind, hint, depth, referrer, attempts, notBefore, chain);
    }

    /** Returns whether no guess puts it off or holds it back, as is so for a seed and for a URL in a redirect too. */
    public boolean isBeyondGuesses() {
        return depth == 0 || !chain.isEmpty() || hint.isBeyondGuesses();
    }

    public QueuedUrl withHint(Hint given) {
        return given == hint
                ? this
                : new QueuedUrl(position, url, kind, given, depth, referrer, attempts, notBefore, chain);
    }

    public QueuedUrl afterFailure(long nextTry) {
        return new QueuedUrl(position, url, kind, hint, depth, referrer, attempts + 1, nextTry, chain);
    }

    /** Returns the same entry with a later turn, and no attempt counted. */
    public QueuedUrl deferredTo(long nextTry) {
        return new QueuedUrl(position, url, kind, hint, depth, referrer, attempts, nextTry, chain);
    }

    public QueuedUrl withoutAttempts() {
        return new QueuedUrl(position, url, kind, hint, depth, referrer, 0, notBefore, chain);
    }

    public QueuedUrl redirectedTo(WebUrl target, Kind targetKind, @Nullable String from, List<Hop> longerChain) {
        return new QueuedUrl(position, target, targetKind, hint, depth, from, 0, 0, List.copyOf(longerChain));
    }

    /** Returns the URL that was linked to and its referrer, as they were before any redirect. */
    public Hop firstHop() {
        return chain.isEmpty() ? new Hop(url, referrer, null) : chain.get(0);
    }

    /** Returns how many lines will be written when it is done. */
    public int linesOwed() {
        int lines = kind.hasLine() ? 1 : 0;
        for (int i = 0; i < chain.size(); i++) {
            lines += chain.get(i).line() == null ? 0 : 1;
        }
        return lines;
    }

    /** Returns roughly the bytes of heap that it takes. */
    public int weight() {
        int weight = 200 + url.toString().length() + (referrer == null ? 0 : referrer.length());
        for (int i = 0; i < chain.size(); i++) {
            weight += 400 + 4 * chain.get(i).url().toString().length();
        }
        return weight;
    }
}
