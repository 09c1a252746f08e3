package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;

/**
 * A request of a rendered page that got no good response.
 *
 * @param url without its query, which may hold a token
 * @param essential it was for a script or for data, so the page's content may depend on it
 */
public record FailedRequest(String url, String cause, Kind kind, boolean essential) {
    public enum Kind {
        /** One of the crawl's rules kept it from being sent. */
        REFUSED,
        /** It failed in a way that another try may mend. */
        MAY_PASS,
        /** Its response could not be used, being a bot check's or too large. */
        UNUSABLE,
        /** The page was read before its answer came, as happens to a long poll. */
        UNANSWERED,
        /** It got a 404, or another status that says that it will not come. */
        MISSING,
        /** It got a 401, or a redirect to a login. */
        WANTS_LOGIN,
        /** It got a 403. */
        FORBIDDEN
    }

    static String nameOf(WebUrl url) {
        return url.origin() + url.path();
    }

    /** Returns whether the server denied it, as it may when a session has ended. */
    public boolean wasDenied() {
        return kind == Kind.WANTS_LOGIN || kind == Kind.FORBIDDEN;
    }

    boolean isWorthRetrying() {
        return essential && kind == Kind.MAY_PASS;
    }

    @Override
    public String toString() {
        return url.substring(0, Math.min(url.length(), 200)) + " is " + cause;
    }
}
