package dev.bloomcrawl.store;

/**
 * A line of {@code pages.jsonl}, with what the counters need to know of it.
 *
 * @param status zero when no response came
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Line(byte[] bytes, int status, boolean failed) {}
