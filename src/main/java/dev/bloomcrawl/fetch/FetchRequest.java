package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.url.WebUrl;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request to make.
 *
 * @param headers for this request alone, on top of the crawl's. The cookies in them yield to the crawl's own
 * @param body null for a method that has none
 * @param anonymous it gets none of the crawl's cookies, credentials or configured headers
 * @param askers for a rendered page's request, the documents that may have caused it: first the page, then its frames
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record FetchRequest(
        String method,
        WebUrl url,
        Map<String, String> headers,
        byte @Nullable [] body,
        boolean anonymous,
        List<WebUrl> askers,
        CookieRule cookies) {
    /** Hears how a request proceeds. */
    public interface Listener {
        /** The request is going out on the wire. */
        void sending();

        /** Gets an action that cancels the request, from any thread. */
        default void cancellable(Runnable cancel) {}
    }

    /** A request of the crawler's own. */
    public FetchRequest(
            String method, WebUrl url, Map<String, String> headers, byte @Nullable [] body, boolean anonymous) {
        this(method, url, headers, body, anonymous, List.of(), CookieRule.AS_A_BROWSER);
    }

    public static FetchRequest get(WebUrl url, Map<String, String> headers) {
        return new FetchRequest("GET", url, headers, null, false);
    }

    public FetchRequest with(CookieRule rule) {
        return new FetchRequest(method, url, headers, body, anonymous, askers, rule);
    }

    /** Returns the same with more headers. */
    public FetchRequest with(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.putAll(more);
        return new FetchRequest(method, url, all, body, anonymous, askers, cookies);
    }

    /** Returns the same as an anonymous request. The browser's cookies go too, as they may be copies of the crawl's. */
    public FetchRequest anonymously() {
        Map<String, String> rest = new LinkedHashMap<>(headers);
        rest.keySet().removeIf("Cookie"::equalsIgnoreCase);
        return new FetchRequest(method, url, rest, body, true, askers, cookies);
    }

    /** Leaves out the headers and the body, which may hold secrets. */
    @Override
    public String toString() {
        return method + " " + url;
    }
}
