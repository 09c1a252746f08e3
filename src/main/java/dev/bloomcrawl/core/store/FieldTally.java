package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.PlainText;
import org.jspecify.annotations.Nullable;

/**
 * How one field of {@code output.extract} has fared in the latest pass that read any page.
 *
 * @param wasUnproven no earlier pass showed that its selector works
 * @param had the pages that gave it a value in an earlier pass
 * @param lost those of them that give none now
 * @param unread the texts that gave no number
 * @param example the first of those
 */
public record FieldTally(
        long pass, boolean wasUnproven, long pages, long matched, long had, long lost, long unread, String example) {
    public static final FieldTally NONE = new FieldTally(0, true, 0, 0, 0, 0, 0, "");

    public static FieldTally parse(@Nullable String saved) {
        if (saved == null || saved.isEmpty()) {
            return NONE;
        }
        String[] parts = saved.split(" ", 8);
        return new FieldTally(
                Long.parseLong(parts[0]),
                Boolean.parseBoolean(parts[1]),
                Long.parseLong(parts[2]),
                Long.parseLong(parts[3]),
                Long.parseLong(parts[4]),
                Long.parseLong(parts[5]),
                Long.parseLong(parts[6]),
                parts[7]);
    }

    public String save() {
        return pass + " " + wasUnproven + " " + pages + " " + matched + " " + had + " " + lost + " " + unread + " "
                + example;
    }

    /** Counts one more page. */
    public FieldTally with(long inPass, boolean hasValue, boolean hadValue, int unreadTexts, String unreadText) {
        if (inPass != pass) {
            return new FieldTally(inPass, matched == 0 && (wasUnproven || lost > 0), 0, 0, 0, 0, 0, "")
                    .with(inPass, hasValue, hadValue, unreadTexts, unreadText);
        }
        return new FieldTally(
                pass,
                wasUnproven,
                pages + 1,
                matched + (hasValue || unreadTexts > 0 ? 1 : 0),
                had + (hadValue ? 1 : 0),
                lost + (hadValue && !hasValue && unreadTexts == 0 ? 1 : 0),
                unread + unreadTexts,
                example.isEmpty()
                        ? PlainText.wellFormed(unreadText.substring(0, Math.min(60, unreadText.length())))
                        : example);
    }

    /** Returns what is wrong with it and what to do, or the empty string. A few pages may lose a value as products sell out. */
    public String problem() {
        if (lost > 0 && 4 * lost >= had) {
            return "it no longer matches on " + Figures.count(lost) + " of the " + Figures.count(had, "page")
                    + " that had it and were read again; if the site's design has changed, mend its selector and recrawl";
        }
        if (pages > 0 && matched == 0 && wasUnproven) {
            return "it matches on none of the " + Figures.count(pages, "page")
                    + " that were read; try its selector with get --select";
        }
        return unread == 0
                ? ""
                : Figures.count(unread, "text") + " had no number, several, or one that reads in two ways, as in \""
                        + example + "\"; narrow it with regex, or leave out type";
    }
}
