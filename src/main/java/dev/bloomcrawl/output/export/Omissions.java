package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.output.site.Omission;
import dev.bloomcrawl.output.site.SiteEntry;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the URLs that an export left out, or gave from an earlier pass, and says why. */
public final class Omissions {
    private final Map<Omission, Long> counts = new EnumMap<>(Omission.class);
    private long stale;
    private String firstStale = "";

    /** Takes a page, and the reason why it was left out if it was. */
    void add(SiteEntry page, @Nullable Omission reason) {
        if (reason == null && page.record().isStale() && stale++ == 0) {
            firstStale = page.url();
        } else if (reason != null && reason != Omission.NOT_OWN) {
            counts.merge(reason, 1L, Long::sum);
        }
    }

    /** Returns a sentence on what does not belong in the export, if there is any. */
    public List<String> remarks() {
        return Stream.ofNullable(leftOut(false)).toList();
    }

    /** Returns a sentence on each kind of gap. It takes the command that begins a new pass. */
    public List<String> warnings(String recrawl) {
        List<String> warnings = new ArrayList<>();
        if (stale > 0) {
            warnings.add("gave " + Figures.count(stale, "URL")
                    + " from an earlier pass, as the latest answer was an error, a refusal or a temporary redirect"
                    + " (the first is " + firstStale + "); to try again: " + recrawl);
        }
        String missing = leftOut(true);
        if (missing != null) {
            warnings.add(missing + "; to try again: " + recrawl);
        }
        return warnings;
    }

    private @Nullable String leftOut(boolean gaps) {
        String reasons = counts.entrySet().stream()
                .filter(count -> count.getKey().isGap() == gaps)
                .map(count -> Figures.count(count.getValue(), "URL") + " "
                        + count.getKey().words())
                .collect(Collectors.joining("; "));
        return reasons.isEmpty() ? null : "left out " + reasons;
    }
}
