package dev.bloomcrawl.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a crawl keeps of a URL. It never changes, and any thread may read it. Programs do not implement this interface, as
 * it may gain methods.
 */
public interface StoredPage {
    /** Returns the URL as it was requested. */
    String url();

    /** Returns the number of links from a seed. A redirect adds none. */
    int depth();

    /** Returns the URL at which it was found, or null for a seed. */
    @Nullable
    String referrer();

    /** Returns the HTTP status, or zero if no response came. */
    int status();

    /** Returns why there is no whole, readable answer, or null if there is one. */
    @Nullable
    FetchError error();

    /** Returns whether a limit, such as {@code limits.max_body}, or a failure cut it short. */
    boolean isTruncated();

    /** Returns the absolute target of a redirect, or null if it is none. */
    @Nullable
    String location();

    /** Returns its title, or the empty string if it has none. */
    String title();

    /** Returns its main content as plain text. It is empty without {@code output.text}. */
    String text();

    /** Returns its main content as Markdown. It is empty without {@code output.markdown}. */
    String markdown();

    /** Returns what it says about itself, such as {@code language}. It is empty without {@code output.metadata}. */
    Map<String, Object> metadata();

    /** Returns the values of {@code output.extract} by their names. Each is a string, or a list of them. */
    Map<String, Object> fields();

    /** Returns its distinct http(s) links in order. A page that is read back has them only with {@code output.links}. */
    List<String> links();

    /** Returns how its latest answer compares with the one before. */
    Change change();

    /** Returns the URL of the page that has the same content, or null. It needs {@code dedup.pages}. */
    @Nullable
    String duplicateOf();

    /** Returns whether its title, links and content are as a browser's scripts left them. */
    boolean isRendered();

    /** Returns whether its content is from an earlier pass, because its latest answer was an error or a refusal. */
    boolean isStale();
}
