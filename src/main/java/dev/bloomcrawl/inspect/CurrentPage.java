package dev.bloomcrawl.inspect;

import dev.bloomcrawl.url.WebUrl;
import java.util.List;
import java.util.Map;

/**
 * A URL as the crawl now stands.
 *
 * @param fields those of its latest line. Where that is a 304, the rest come from the last line that had content
 * @param status that of the content, or zero if the request failed
 * @param own it is one of the crawl's own pages, and not just embedded or checked
 */
public record CurrentPage(Map<String, Object> fields, int status, boolean own) {
    public String url() {
        return text("url");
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

    /** Returns whether it is a good page or document of the crawl's own, and no copy of another. */
    public boolean isLive() {
        return own
                && status / 100 == 2
                && (fields.containsKey("charset") || fields.containsKey("text") || fields.containsKey("markdown"))
                && !fields.containsKey("duplicate_of");
    }

    /** Returns whether it is live, and neither asks to stay out of an index nor names another URL as its own. */
    public boolean isIndexable() {
        String canonical = text("canonical");
        return isLive() && !fields.containsKey("noindex") && (canonical.isEmpty() || namesItself(canonical));
    }

    /** A copy of a site, such as a staging one, often names the real host in all its pages. Only the path counts. */
    private boolean namesItself(String canonical) {
        WebUrl own = WebUrl.restore(url()).withoutRoute();
        return own.toString()
                .substring(own.origin().length())
                .equals(canonical.substring(WebUrl.restore(canonical).origin().length()));
    }
}
