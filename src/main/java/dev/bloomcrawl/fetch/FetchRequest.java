package dev.bloomcrawl.fetch;

import dev.bloomcrawl.url.WebUrl;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request to make.
 *
 * @param headers for this request alone, on top of the crawl's. The cookies in them yield to the crawl's own
 * @param body null for a method that has none
 * @param anonymous it gets none of the crawl's cookies, credentials or configured headers
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record FetchRequest(
        String method, WebUrl url, Map<String, String> headers, byte @Nullable [] body, boolean anonymous) {
    /** Hears how a request proceeds. */
    public interface Listener {
        /** The request is going out on the wire. */
        void sending();

        /** Gets an action that cancels the request, from any thread. */
        default void cancellable(Runnable cancel) {}
    }

    public static FetchRequest get(WebUrl url, Map<String, String> headers) {
        return new FetchRequest("GET", url, headers, null, false);
    }

    /** Returns the same with more headers. */
    public FetchRequest with(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.putAll(more);
        return new FetchRequest(method, url, all, body, anonymous);
    }

    /** Leaves out the headers and the body, which may hold secrets. */
    @Override
    public String toString() {
        return method + " " + url;
    }
}
