package dev.bloomcrawl.store;

import org.jspecify.annotations.Nullable;

/**
 * What the store remembers of a URL's latest response, so that a later pass can tell whether it changed.
 *
 * @param line where its latest line starts in {@code pages.jsonl}
 * @param content where the latest line starts that is not a 304; before it is committed, -1 for its own
 * @param status of that line, or zero if the request failed
 * @param due a later pass has queued it again
 * @param reading a hash of the settings that decided what was taken from it
 * @param digest of its decoded body or its redirect's target, or zero if that is unknown
 * @param length or -1
 */
public record FetchHistory(
        long line,
        long content,
        int status,
        boolean asset,
        boolean due,
        int reading,
        long digest,
        long length,
        @Nullable String etag,
        @Nullable String modified) {
    FetchHistory writtenAt(long offset) {
        return new FetchHistory(
                offset, content < 0 ? offset : content, status, asset, false, reading, digest, length, etag, modified);
    }

    FetchHistory queuedAgain() {
        return new FetchHistory(line, content, status, asset, true, reading, digest, length, etag, modified);
    }

    public boolean hasValidator() {
        return etag != null || modified != null;
    }
}
