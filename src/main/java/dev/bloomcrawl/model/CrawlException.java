package dev.bloomcrawl.model;

import org.jspecify.annotations.Nullable;

/** The crawl cannot go on. The message names the cause and the remedy; what was committed is safe. */
public final class CrawlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Takes a message for the user, and the failure behind it if there is one. */
    public CrawlException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
