package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.url.WebUrl;
import org.jspecify.annotations.Nullable;

/**
 * One request, for the live page. A retry is another attempt.
 *
 * @param problem what went wrong, or null
 */
public record Attempt(WebUrl url, long millis, @Nullable String problem) {}
