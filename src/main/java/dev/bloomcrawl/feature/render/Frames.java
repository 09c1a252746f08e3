package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows which documents each frame of a page has shown. A request's Referer and Origin cannot tell who makes it, as a document
 * may withhold them. For the thread that reads the browser's messages.
 */
final class Frames {
    /** Stands for a sandboxed document, which is of no site. */
    private static final WebUrl NOWHERE = WebUrl.restore("http://sandbox.invalid/");

    private final String top;
    private final WebUrl page;
    private final Map<String, String> parents = new HashMap<>();

    /** By frame, the root URL of each origin. */
    private final Map<String, Set<WebUrl>> shown = new HashMap<>();

    Frames(String top, WebUrl page) {
        this.top = top;
        this.page = page;
    }

    void attached(String frame, String parent) {
        parents.put(frame, parent);
    }

    void shows(String frame, WebUrl document) {
        shown.computeIfAbsent(frame, id -> new HashSet<>()).add(rootOf(document));
    }

    /**
     * Returns the page, and then the other origins that may be behind a frame's request. If the frame's place is not known, that is all of the page's.
     *
     * @param origin the request's Origin header
     */
    List<WebUrl> askersIn(String frame, @Nullable String origin) {
        Set<WebUrl> askers = new LinkedHashSet<>(List.of(page));
        String id = frame;
        for (; id != null && !id.equals(top); id = parents.get(id)) {
            askers.addAll(shown.getOrDefault(id, Set.of()));
        }
        if (id == null) {
            shown.values().forEach(askers::addAll);
        }
        if (origin != null) {
            askers.add(Objects.requireNonNullElse(WebUrl.parse(origin), NOWHERE));
        }
        return List.copyOf(askers);
    }

    /** Returns the value of Sec-Fetch-Site (W3C Fetch Metadata), by the asker that is furthest from the target. */
    static String relation(List<WebUrl> askers, WebUrl target) {
        if (askers.stream().allMatch(target::hasOriginOf)) {
            return "same-origin";
        }
        String domain = Hosts.registrableDomain(target.host());
        return askers.stream()
                        .allMatch(asker -> asker.isHttps() == target.isHttps()
                                && Hosts.registrableDomain(asker.host()).equals(domain))
                ? "same-site"
                : "cross-site";
    }

    private static WebUrl rootOf(WebUrl url) {
        return WebUrl.restore(url.origin() + "/");
    }
}
