package dev.bloomcrawl.base.url;

/** What an HTTP status says of a page. */
public final class HttpStatus {
    private HttpStatus() {}

    /** Returns whether it is a failure that may pass, so that a later request could get the page. */
    public static boolean mayPass(int status) {
        return status >= 500 || status == 408 || status == 429;
    }

    /** Returns whether the server says that there is no such page. */
    public static boolean isGone(int status) {
        return status == 404 || status == 410;
    }
}
