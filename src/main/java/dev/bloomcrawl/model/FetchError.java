package dev.bloomcrawl.model;

import java.util.Locale;

/** Why a URL gave no whole, readable answer. */
public enum FetchError {
    TIMEOUT,
    DNS,
    CONNECT,
    TLS,
    PROTOCOL,
    DECODE,
    REDIRECT_LOOP;

    /** Returns the name that {@code pages.jsonl} uses. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
