package dev.bloomcrawl.duplicates;

import dev.bloomcrawl.store.CommitLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pages that are no copy of an earlier one. Each is filed under its identity with each of its first few phrase
 * hashes, of which a near copy almost surely shares one. So finding an original takes a fixed number of look-ups.
 */
final class Originals {
    private static final int KEYS = 4;

    /** By identity and phrase hash: a URL. */
    private final Entries index;

    /** By URL: its identity and sketches, while it is an original. */
    private final Entries prints;

    Originals(CommitLog log) {
        index = new Entries(log, "i");
        prints = new Entries(log, "p");
    }

    /** Returns the URL of a page's original. If it has none, it is filed as one. */
    @Nullable
    String findOrAdd(String url, PagePrint page) {
        List<String> vacant = new ArrayList<>();
        for (int hash : Arrays.copyOf(page.phrases().smallest(), KEYS)) {
            String key = page.identity() + " " + hash;
            String candidate = String.join("", index.get(key, 1));
            List<String> print = candidate.isEmpty() || candidate.equals(url) ? List.of() : prints.get(candidate, 3);
            if (print.isEmpty() || Long.parseLong(print.get(0)) != page.identity()) {
                vacant.add(key);
            } else if (page.isCopyOf(Sketch.parse(print.get(1)), Sketch.parse(print.get(2)))) {
                remove(url);
                return candidate;
            }
        }
        prints.put(url, page.identity(), page.phrases().save(), page.figures().save());
        vacant.forEach(key -> index.put(key, url));
        return null;
    }

    /** For a URL that may have been an original in an earlier pass. */
    void remove(String url) {
        if (!prints.get(url, 1).isEmpty()) {
            prints.put(url);
        }
    }
}
