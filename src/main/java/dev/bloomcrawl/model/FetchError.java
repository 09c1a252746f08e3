package dev.bloomcrawl.model;

import java.util.Locale;

/** Why a URL gave no whole, readable answer. */
public enum FetchError {
    /** The request took longer than {@code fetch.timeout}. */
    TIMEOUT,
    /** The host's name could not be resolved. */
    DNS,
    /** No connection could be made. */
    CONNECT,
    /** The TLS handshake failed, as with a certificate that is not trusted. */
    TLS,
    /** The answer broke off, or was not valid HTTP. */
    PROTOCOL,
    /** The body could not be unpacked or parsed. */
    DECODE,
    /** The redirects went round in a circle, or there were too many. */
    REDIRECT_LOOP;

    /** Returns the name that {@code pages.jsonl} uses. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
