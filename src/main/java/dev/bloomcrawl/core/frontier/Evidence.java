package dev.bloomcrawl.core.frontier;

/** What one request shows about whether its origin is up. */
public enum Evidence {
    /** Nothing, or no request was made. */
    NONE,
    /** The origin works. */
    UP,
    /** The origin works, and this page may be asked for again to check that it still does. */
    GOOD_PAGE,
    /** The request failed as it would in an outage. The page may also just be broken. */
    FAILURE,
    /** The request could not be made at all, as without a file descriptor or a login. */
    OWN_FAILURE;

    public boolean isFailure() {
        return this == FAILURE || this == OWN_FAILURE;
    }
}
