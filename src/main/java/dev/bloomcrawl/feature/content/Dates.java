package dev.bloomcrawl.feature.content;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the dates that pages give. */
final class Dates {
    private static final Pattern ISO = Pattern.compile(
            "([12]\\d{3})[-/]([01]\\d)[-/]([0-3]\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?:Z|[+-]\\d\\d:?\\d\\d)?))?");
    private static final String MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";
    private static final Pattern IN_WORDS = Pattern.compile(
            "(?i)(?:\\b([0-3]?\\d)(?:st|nd|rd|th)? )?\\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?(?: ([0-3]?\\d)(?:st|nd|rd|th)?)?,? ([12]\\d{3})");

    private Dates() {}

    /** Returns the first date in a short text in ISO 8601, or the empty string. Forms such as 3/4/2026 are ambiguous. */
    static String iso(String text) {
        String start = text.substring(0, Math.min(text.length(), 200));
        Matcher iso = ISO.matcher(start);
        if (iso.find()) {
            return iso.group(1) + "-" + iso.group(2) + "-" + iso.group(3)
                    + (iso.group(4) == null ? "" : "T" + iso.group(4));
        }
        Matcher words = IN_WORDS.matcher(start);
        String day = !words.find() ? null : words.group(3) != null ? words.group(3) : words.group(1);
        return day == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        "%s-%02d-%02d",
                        words.group(4),
                        MONTHS.indexOf(words.group(2).toLowerCase(Locale.ROOT)) / 3 + 1,
                        Integer.parseInt(day));
    }
}
