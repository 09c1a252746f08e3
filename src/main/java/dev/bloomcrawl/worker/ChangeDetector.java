package dev.bloomcrawl.worker;

import dev.bloomcrawl.output.Json;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.store.Change;
import dev.bloomcrawl.store.FetchHistory;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Tells whether a URL has changed since the last pass. What counts is what the crawl keeps of it. */
final class ChangeDetector {
    /** A session's token or a cache's stamp, in the query of a Markdown link. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?i)([?&][\\w-]{0,30}?(?:token|nonce|sectok|csrf|xsrf|sid|sess\\w*|sig\\w*|expires|timestamp|tseed)=)[\\w%.~+-]{6,}+(?=[&#)])");

    private ChangeDetector() {}

    static Change compare(FetchHistory before, FetchHistory now, PageRecord page, PageOutput output) {
        if (isGone(now)) {
            return isGone(before) ? Change.SAME : Change.GONE;
        }
        boolean same;
        if (now.status() != before.status() || now.status() == 0 || now.status() >= 400) {
            same = now.status() == before.status();
        } else if (now.digest() != 0 && before.digest() != 0) {
            same = now.digest() == before.digest() || keepsTheSame(page, () -> output.lineAt(before.content()));
        } else {
            // One of the bodies was not downloaded, and its length may be unknown too.
            same = Objects.equals(now.etag(), before.etag())
                    && Objects.equals(now.modified(), before.modified())
                    && (now.length() == before.length() || Math.min(now.length(), before.length()) < 0);
        }
        return same ? Change.SAME : Change.CHANGED;
    }

    /** Compares the text, Markdown and fields that both versions have. If they share none, the bodies have decided. */
    private static boolean keepsTheSame(PageRecord page, Supplier<Map<String, Object>> earlierLine) {
        Map<String, Object> kept = page.content();
        if (kept.isEmpty() && page.duplicateOf == null) {
            return false;
        }
        Map<String, Object> earlier = earlierLine.get();
        if (kept.isEmpty()) {
            return Objects.equals(page.duplicateOf, earlier.get("duplicate_of"));
        }
        kept.keySet().retainAll(earlier.keySet());
        return !kept.isEmpty()
                && kept.entrySet().stream()
                        .allMatch(part -> comparable(part.getValue())
                                .equals(comparable(earlier.getOrDefault(part.getKey(), ""))));
    }

    private static String comparable(Object content) {
        return TOKEN.matcher(Json.text(content)).replaceAll("$1");
    }

    private static boolean isGone(FetchHistory history) {
        return history.status() == 404 || history.status() == 410;
    }
}
