package dev.bloomcrawl.base.url;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An http or https URL as a browser would request it: all ASCII, with a lower-case host and a path, and without user
 * name, password, default port, dot segments or fragment. The one exception is a <em>route</em>, such as {@code #/guide},
 * which a script-built site uses as a page's address. Only {@link #withRoute} adds one.
 */
public final class WebUrl {
    private final String text;
    private final int pathStart;

    private final int routeStart;
    /** Made when it is first asked for. It is a key of many maps, and a string keeps its hash. */
    private @Nullable String origin;

    WebUrl(String text, int pathStart) {
        int hash = text.indexOf('#', pathStart);
        this.routeStart = hash < 0 ? text.length() : hash;
        this.text = text;
        this.pathStart = pathStart;
    }

    /** Parses an absolute URL, or returns null if it is not a valid http or https one. */
    public static @Nullable WebUrl parse(String input) {
        return resolve(null, input, StandardCharsets.UTF_8);
    }

    /** Takes back the {@link #toString} of an earlier instance, unchecked. */
    public static WebUrl restore(String text) {
        return new WebUrl(text, text.indexOf('/', "https://".length()));
    }

    /** Resolves a reference in a UTF-8 document. */
    public @Nullable WebUrl resolve(String reference) {
        return resolve(reference, StandardCharsets.UTF_8);
    }

    /** Resolves a reference, writing its query in the document's charset. Returns null unless http(s) comes out. */
    public @Nullable WebUrl resolve(String reference, Charset charset) {
        return resolve(withoutRoute(), reference, charset);
    }

    private static @Nullable WebUrl resolve(@Nullable WebUrl base, String reference, Charset charset) {
        WebUrl plain = PlainResolver.resolve(base, reference);
        return plain != null ? plain : WhatwgResolver.resolve(base, reference, charset);
    }

    /**
     * Returns this URL with the route that a reference's fragment names, or with none if it names none.
     *
     * @param isHeading tells the ids of headings. A route's query that only names one is dropped
     */
    public WebUrl withRoute(String reference, Predicate<String> isHeading) {
        return new WebUrl(withoutRoute().text + FragmentRoutes.routeOf(reference, isHeading), pathStart);
    }

    public WebUrl withoutRoute() {
        return hasRoute() ? new WebUrl(text.substring(0, routeStart), pathStart) : this;
    }

    public boolean hasRoute() {
        return routeStart < text.length();
    }

    /** Returns the route with its {@code #}, or the empty string. */
    public String route() {
        return text.substring(routeStart);
    }

    public boolean isHttps() {
        return text.charAt(4) == 's';
    }

    /** Returns the scheme, host and port, as in {@code http://example.org:8080}. */
    public String origin() {
        String known = origin;
        if (known == null) {
            known = text.substring(0, pathStart);
            origin = known;
        }
        return known;
    }

    public boolean hasOriginOf(WebUrl other) {
        return pathStart == other.pathStart && text.regionMatches(0, other.text, 0, pathStart);
    }

    /** Returns the host without a final dot; an IPv6 address is in brackets. */
    public String host() {
        int end = hostEnd();
        return text.substring(hostStart(), text.charAt(end - 1) == '.' ? end - 1 : end);
    }

    public String path() {
        return text.substring(pathStart, pathEnd());
    }

    public boolean hasQuery() {
        return pathEnd() < routeStart;
    }

    int hostStart() {
        return isHttps() ? "https://".length() : "http://".length();
    }

    int hostEnd() {
        int last = pathStart - 1;
        while (text.charAt(last) >= '0' && text.charAt(last) <= '9') {
            last--;
        }
        return text.charAt(last) == ':' ? last : pathStart;
    }

    public int pathStart() {
        return pathStart;
    }

    public int pathEnd() {
        int query = text.indexOf('?', pathStart);
        return query < 0 ? routeStart : Math.min(query, routeStart);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WebUrl url && text.equals(url.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
