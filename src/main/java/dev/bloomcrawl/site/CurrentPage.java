package dev.bloomcrawl.site;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A URL as the site now stands.
 *
 * @param fields those of its latest line, and the content of its last good one
 * @param address the URL to cite it by, which lacks the parameters that the crawl ignores
 * @param own it is one of the crawl's own pages, and not just embedded or checked
 * @param forward the URL that it redirects to or repeats, or the empty string
 * @param saved the fields of the lines that can give its body, the best first
 */
public record CurrentPage(
        Map<String, Object> fields,
        String address,
        boolean own,
        String forward,
        List<Map<String, Object>> saved,
        Omissions omissions) {
    /** Why it is left out of each kind of export. A null means that it is in. */
    public record Omissions(
            @Nullable Omission fromArchives,
            @Nullable Omission fromContent,
            @Nullable Omission fromLists) {
        static Omissions everywhere(Omission reason) {
            return new Omissions(reason, reason, reason);
        }
    }

    public String url() {
        return text("url");
    }

    /** Returns whether its latest answer was no good page, so that its content is from an earlier pass. */
    public boolean isStale() {
        return fields.containsKey("stale");
    }

    /** Returns a field as text, or the empty string if it is absent. */
    public String text(String name) {
        return fields.getOrDefault(name, "").toString();
    }

    /** Returns a field that is an object, such as {@code metadata}. */
    public Map<?, ?> object(String name) {
        return fields.get(name) instanceof Map<?, ?> members ? members : Map.of();
    }

    public List<?> list(String name) {
        return fields.get(name) instanceof List<?> items ? items : List.of();
    }
}
