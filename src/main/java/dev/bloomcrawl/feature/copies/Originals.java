package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.feature.learn.Entries;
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

    /** By URL: what it says about being indexed, if anything. */
    private final Entries indexing;

    Originals(CommitLog log) {
        index = new Entries(log, "i");
        prints = new Entries(log, "p");
        indexing = new Entries(log, "indexing ");
    }

    /** Returns the URL of a page's original. If it has none, or takes the original's place, it is filed as one. */
    @Nullable
    String findOrAdd(String url, ContentPrint page, Indexing claim) {
        List<String> vacant = new ArrayList<>();
        for (String key : page.keys()) {
            String candidate = String.join("", index.get(key, 1));
            ContentPrint print = candidate.isEmpty() || candidate.equals(url) ? null : printOf(candidate);
            if (print != null && page.matches(print)) {
                if (!outranks(claim, candidate)) {
                    remove(url);
                    return candidate;
                }
                remove(candidate);
                vacant.add(key);
            } else if (print == null || !print.keys().contains(key)) {
                vacant.add(key);
            }
        }
        prints.put(url, page.save());
        if (!claim.isPlain() || !indexing.get(url, 3).isEmpty()) {
            indexing.put(url, claim.own(), claim.canonical(), claim.noindex());
        }
        vacant.forEach(key -> index.put(key, url));
        return null;
    }

    /** For a URL that may have been an original in an earlier pass. */
    void remove(String url) {
        if (!prints.get(url, 1).isEmpty()) {
            prints.put(url);
        }
    }

    private boolean outranks(Indexing claim, String original) {
        List<String> saved = indexing.get(original, 3);
        return !saved.isEmpty()
                && claim.outranks(new Indexing(saved.get(0), saved.get(1), Boolean.parseBoolean(saved.get(2))));
    }

    private @Nullable ContentPrint printOf(String url) {
        return ContentPrint.parse(String.join("", prints.get(url, 1)));
    }
}
