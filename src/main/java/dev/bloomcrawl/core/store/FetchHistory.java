package dev.bloomcrawl.core.store;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the store remembers of a URL's latest response, so that a later pass can tell whether it changed.
 *
 * @param line where its latest line starts in {@code pages.jsonl}
 * @param content where the latest line starts that is not a 304; before it is committed, -1 for its own
 * @param status of that line, or zero if the request failed
 * @param due a later pass has queued it again
 * @param settingsHash a hash of the settings that decided what was taken from it
 * @param digest of its decoded body or its redirect's target, or zero if that is unknown
 * @param length or -1
 */
public record FetchHistory(
        long line,
        long content,
        int status,
        boolean asset,
        boolean due,
        int settingsHash,
        long digest,
        long length,
        @Nullable String etag,
        @Nullable String modified,
        Set<Gap> gaps) {
    FetchHistory writtenAt(long offset) {
        return new FetchHistory(
                offset,
                content < 0 ? offset : content,
                status,
                asset,
                false,
                settingsHash,
                digest,
                length,
                etag,
                modified,
                gaps);
    }

    FetchHistory queuedAgain() {
        return new FetchHistory(line, content, status, asset, true, settingsHash, digest, length, etag, modified, gaps);
    }

    /** Returns what is remembered after a 304 has confirmed this response. */
    public FetchHistory confirmed(boolean isAsset) {
        return new FetchHistory(0, content, status, isAsset, false, settingsHash, digest, length, etag, modified, gaps);
    }

    /**
     * Returns what is remembered after its saved body was read again. A saved body cannot give all that new settings may ask for,
     * such as links or a rendering, so it matches no settings, and the next pass asks for it in full.
     */
    public FetchHistory readAgain(Set<Gap> newGaps) {
        return new FetchHistory(0, -1, status, asset, false, 0, digest, length, etag, modified, newGaps);
    }

    /** Returns whether some pass has brought content that nothing has taken away since. */
    public boolean hasContent() {
        return status / 100 == 2 || gaps.contains(Gap.STALE);
    }

    public boolean hasValidator() {
        return etag != null || modified != null;
    }
}
