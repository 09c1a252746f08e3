package dev.bloomcrawl.duplicates;

import dev.bloomcrawl.store.CommitLog;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pages that are no copy of an earlier one. Each is filed under the few keys of its {@link ContentPrint}, so finding
 * an original takes a fixed number of look-ups.
 */
final class Originals {
    /** By key of a print: a URL. */
    private final Entries index;

    /** By URL: its print, while it is an original. */
    private final Entries prints;

    Originals(CommitLog log) {
        index = new Entries(log, "i");
        prints = new Entries(log, "p");
    }

    /** Returns the URL of a page's original. If it has none, it is filed as one. */
    @Nullable
    String findOrAdd(String url, ContentPrint page) {
        List<String> vacant = new ArrayList<>();
        for (String key : page.keys()) {
            String candidate = String.join("", index.get(key, 1));
            ContentPrint print = candidate.isEmpty() || candidate.equals(url) ? null : printOf(candidate);
            if (print != null && page.matches(print)) {
                remove(url);
                return candidate;
            }
            if (print == null || !print.keys().contains(key)) {
                vacant.add(key);
            }
        }
        prints.put(url, page.save());
        vacant.forEach(key -> index.put(key, url));
        return null;
    }

    /** For a URL that may have been an original in an earlier pass. */
    void remove(String url) {
        if (!prints.get(url, 1).isEmpty()) {
            prints.put(url);
        }
    }

    private @Nullable ContentPrint printOf(String url) {
        return ContentPrint.parse(String.join("", prints.get(url, 1)));
    }
}
