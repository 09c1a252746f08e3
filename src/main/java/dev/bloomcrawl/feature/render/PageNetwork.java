package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.pipeline.SideRequests;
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
        MEDIA;

        /** Returns whether a page's content may depend on such a response. */
        public boolean isEssential() {
            return this == SCRIPT || this == DATA;
        }
    }

    /** A response whose body is already decoded. The browser reads the body to its end, and closes it. */
    record Reply(int status, Headers headers, InputStream body) {}

    /** Returns the response, or null to make the request fail. An interrupt means that it is no longer wanted. */
    @Nullable
    Reply fetch(FetchRequest request, Purpose purpose, SideRequests.Listener listener)
            throws InterruptedException, IOException;

    /** Hears of a request that is never made, such as one that would change something. */
    void refused(String request, String cause, boolean essential);

    /** Hears that the page has stopped waiting for a request. */
    void unanswered(WebUrl url, Purpose purpose);

    /** Hears that what the page asks for from now on is what a press or a scroll should show. */
    default void exploring() {}

    /** Hears that the page has been read, so that it lacks nothing if a later request fails. */
    default void pageWasRead() {}

    /** Hears that the fields of a login are about to be typed in. */
    default void fillingForm() {}

    /** Hears of a form that the page submits. The browser never sends it. */
    default void submitted(FetchRequest request) {
        refused(request.url().toString(), "a form submission", false);
    }
}
