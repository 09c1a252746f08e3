package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FetchRequest;
import java.io.IOException;
import java.io.InputStream;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** Answers the requests of one page, in the place of the network. Several threads call it at once. */
public interface PageNetwork {
    /** What the browser wants a response for. */
    enum Purpose {
        SCRIPT,
        DATA,
        STYLE,
        FRAME,
        MEDIA
    }

    /** A response whose body is already decoded. The browser reads the body to its end, and closes it. */
    record Reply(int status, Headers headers, InputStream body) {}

    /** Returns the response, or null to make the request fail. An interrupt means that the page is over. */
    @Nullable
    Reply fetch(FetchRequest request, Purpose purpose) throws InterruptedException, IOException;

    /** Hears of a request that is never made, such as one that would change something. */
    void refused(String request, String cause);

    /** Hears that the fields of a login are about to be typed in. */
    default void fillingForm() {}

    /** Hears of a cookie that a login's scripts have left, in the form of a Set-Cookie header. */
    default void cookieSetByScript(String setCookie, WebUrl page) {}

    /** Hears of a form that the page submits. The browser never sends it. */
    default void submitted(FetchRequest request) {
        refused(request.url().toString(), "a form submission");
    }

    /** Returns whether any request is on the wire. One that only waits for its host's delay is not. */
    boolean hasRequestInFlight();

    /** Cancels the requests in flight. */
    void cancelAll();
}
