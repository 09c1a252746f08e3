package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.model.Change;
import org.jspecify.annotations.Nullable;

/**
 * A line of {@code pages.jsonl}, with what the store needs to know of it.
 *
 * @param status zero when no response came
 * @param change null in the first pass
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record OutputLine(
        byte[] bytes,
        int status,
        boolean failed,
        @Nullable Change change,
        Fingerprint fingerprint,
        FetchHistory history) {}
