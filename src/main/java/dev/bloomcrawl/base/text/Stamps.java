package dev.bloomcrawl.base.text;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes a stamp: a short sentence that says when, how fast or for whom a page was made. Its figures are the only
 * ones in which copies may differ. A stamp that is missed costs a copy's mark, while a figure that is taken for a stamp
 * costs a page. So a time alone is none: "Departs at 10:02" is content.
 */
public final class Stamps {
    private static final int LONGEST = 100;

    private static final String CLOCK = "\\d\\d?:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?(?: ?(?:utc|gmt)?[+-]\\d\\d:?\\d\\d)?";
    private static final String MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
    private static final String DAY = "\\d\\d?(?:st|nd|rd|th)?";
    private static final String DATE = String.join(
            "|",
            "\\d{4}[-/]\\d\\d?[-/]\\d\\d?",
            "\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}",
            DAY + " " + MONTH + ",? \\d{4}",
            MONTH + " " + DAY + ",?(?: " + CLOCK + "(?: [a-z]{3,4})?)? \\d{4}");
    private static final String DURATION =
            "\\d+(?:[.,]\\d+)? ?(?:ms|milliseconds)\\b|\\d+[.,]\\d+ ?(?:s|secs?|seconds)\\b";
    private static final String VISITOR =
            "\\b(?:(?:for|are) visitor(?: number| no\\.)?|(?:visitor|session|request|trace) id):? #?[\\w-]+";

    private static final Pattern VALUE =
            Pattern.compile("(?i)" + String.join("|", DATE, CLOCK, DURATION, VISITOR, "\\d+ queries"));
    private static final Pattern SUBJECT = Pattern.compile(
            "(?i)^\\W*(?:(?:this )?(?:page|document|copy) (?:was )?)?(?:printed|generated|rendered|served|cached|retrieved|accessed|downloaded)\\b"
                    + "|\\b(?:page (?:was )?(?:created|built|loaded)|(?:server|current) time)\\b|" + VISITOR);

    /** What a server measures, in any language. After a label and a colon it is more likely a product's property. */
    private static final Pattern MEASUREMENT = Pattern.compile("(?i)^[^:]*?(?:" + DURATION + "|\\d\\d:\\d\\d:\\d\\d)");

    /** A stamp names a moment, while "Served from 12:00" names a period. */
    private static final Pattern PERIOD =
            Pattern.compile("(?i)\\b(?:from|to|until|till|between|before|after|every|within) \\d");

    /** A line that is only the time of day to the second, or says that it gives the present time. */
    private static final Pattern CLOCK_LINE = Pattern.compile(
            "(?i)\\W*(?:(?:\\p{L}+,? )?(?:" + DATE
                    + ")[ ,T]*)?\\d\\d?:\\d\\d:\\d\\d[.,\\d]*(?: ?[ap]m)?(?: ?[a-z]{1,4}| ?[+-]\\d\\d:?\\d\\d)?\\W*"
                    + "|\\W*(?:it is (?:now|currently)|the time (?:is )?now|(?:local|server|current) time|time now|now:).{0,40}\\d:\\d\\d.{0,20}");

    private static final Pattern AGE = Pattern.compile(
            "(?i)\\b(?:just now|(?:\\d+|an?|one|a few) (?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year)s? ago)\\b");

    private static final Pattern ANY_DATE = Pattern.compile("(?i)" + DATE);
    private static final Pattern MINUTE = Pattern.compile("(?i)\\b(\\d\\d?):(\\d\\d)(?::\\d\\d)?(?: ?([ap])m\\b)?");
    private static final Pattern WEEKDAY =
            Pattern.compile("(?i)\\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\\b");

    private Stamps() {}

    /**
     * If a line names the date and minute at which its page was fetched, in some time zone, returns it with that zone in their
     * place. Otherwise it returns null.
     */
    public static @Nullable String withoutMoment(String line, Instant fetched) {
        Matcher date = ANY_DATE.matcher(line);
        Matcher clock = MINUTE.matcher(line);
        if (!date.find() || !clock.find()) {
            return null;
        }
        int hour = Integer.parseInt(clock.group(1));
        String half = clock.group(3);
        int minute = 60 * (half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0))
                + Integer.parseInt(clock.group(2));
        List<Integer> numbers = Stream.of(date.group().split("\\D+"))
                .filter(word -> !word.isEmpty())
                .map(Integer::valueOf)
                .toList();
        for (int zone = -12 * 60; zone <= 14 * 60; zone += 15) {
            OffsetDateTime local = fetched.atOffset(ZoneOffset.ofTotalSeconds(60 * zone));
            if (Math.abs(local.get(ChronoField.MINUTE_OF_DAY) - minute) <= 1
                    && numbers.containsAll(List.of(local.getDayOfMonth(), local.getYear()))) {
                return zone + " "
                        + WEEKDAY.matcher(MINUTE.matcher(date.replaceFirst("")).replaceFirst(""))
                                .replaceFirst("");
            }
        }
        return null;
    }

    /** Returns a text without what only the passing of time changes: its stamps, its clocks, and ages such as "3 days ago". */
    public static String withoutTime(String text) {
        return text.lines()
                .map(line ->
                        line.length() <= LONGEST && CLOCK_LINE.matcher(line).matches() ? "" : strip(line, false))
                .map(line -> AGE.matcher(line).replaceAll("ago"))
                .collect(Collectors.joining("\n"));
    }

    /**
     * Returns a line without the stamp that ends it, if one does.
     *
     * @param isTrailer it is the page's last line, and stands outside what the page marks as its content
     */
    public static String strip(String line, boolean isTrailer) {
        int stop = line.lastIndexOf(". ");
        return isStamp(line, isTrailer)
                ? ""
                : stop > 0 && isStamp(line.substring(stop + 2), false) ? line.substring(0, stop + 1) : line;
    }

    private static boolean isStamp(String text, boolean isTrailer) {
        if (text.length() > LONGEST
                || !hasFigure(text)
                || !(SUBJECT.matcher(text).find()
                        || (isTrailer && MEASUREMENT.matcher(text).find()))) {
            return false;
        }
        String rest = VALUE.matcher(text).replaceAll("");
        return !hasFigure(rest) && !rest.contains(". ") && !PERIOD.matcher(text).find();
    }

    /** Fractions, powers and Roman numerals that are one character count too. */
    public static boolean hasFigure(String text) {
        for (int i = 0; i < text.length(); i++) {
            int type = Character.getType(text.charAt(i));
            if (type == Character.DECIMAL_DIGIT_NUMBER
                    || type == Character.OTHER_NUMBER
                    || type == Character.LETTER_NUMBER) {
                return true;
            }
        }
        return false;
    }
}
