package dev.bloomcrawl.model;

import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one request, after its last try. It can be kept and read from any thread; only {@link #follow} is tied
 * to the callback. Programs do not implement this interface, as it may gain methods.
 */
public interface Page extends StoredPage {
    @Override
    String url();

    @Override
    int depth();

    @Override
    @Nullable
    String referrer();

    @Override
    int status();

    @Override
    @Nullable
    FetchError error();

    /** Returns the last value of a response header, or null. The name's case does not matter. */
    @Nullable
    String header(String name);

    /** Returns all response headers, by their names in lower case. */
    Map<String, List<String>> headers();

    /** Returns a copy of the body, with any content encoding undone. It is empty for a link that was only checked. */
    byte[] body();

    @Override
    boolean isTruncated();

    /** Returns the parsed page, which is built on the first call. It is empty if the body is not HTML. */
    Document document();

    /**
     * Offers a link as if the page held it, such as one that was read from JSON or a script. The scope, the limits and
     * the link predicate apply. It becomes durable no later than the page does.
     *
     * @param link absolute, or relative to {@link #url}; one that gives no http(s) URL is ignored
     * @throws IllegalStateException once the callback has returned
     */
    void follow(String link);
}
