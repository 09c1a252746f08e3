package dev.bloomcrawl.base.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Numbers, durations, sizes and regular expressions in their usual spellings. Each method throws an exception that says what it expects. */
public final class Quantities {
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([,_ '\u00a0\u202f])\\d{3}(\\1\\d{3})*");
    private static final Pattern DOTTED_THOUSANDS = Pattern.compile("[1-9]\\d{0,2}(\\.\\d{3})+");
    private static final Pattern DECIMAL =
            Pattern.compile("\\+?(\\d{1,20}\\.?\\d{0,20}|\\.\\d{1,20})([eE][-+]?\\d{1,2})?");
    private static final Pattern AMOUNT =
            Pattern.compile("\\G\\h*(\\d{1,20}(?:\\.\\d{1,20})?|\\.\\d{1,20})\\h*([a-z]+)");

    /** Sums of such durations in nanoseconds, and today's date, still fit a long. */
    private static final Duration LONGEST = Duration.ofDays(3650);

    private Quantities() {}

    public static long count(String text, long least, long most) {
        if (DOTTED_THOUSANDS.matcher(text).matches()) {
            throw new IllegalArgumentException("the dot is ambiguous; write " + text.replace(".", ""));
        }
        String digits = GROUPED.matcher(text).matches() ? text.replaceAll("\\D", "") : text.replace("_", "");
        if (DECIMAL.matcher(digits).matches()) {
            BigDecimal number = new BigDecimal(digits);
            if (number.stripTrailingZeros().scale() <= 0
                    && number.compareTo(BigDecimal.valueOf(least)) >= 0
                    && number.compareTo(BigDecimal.valueOf(most)) <= 0) {
                return number.longValue();
            }
        }
        throw new IllegalArgumentException("expected a whole number "
                + (most >= Integer.MAX_VALUE ? "of " + least + " or more" : "from " + least + " to " + most));
    }

    public static double rate(String text) {
        boolean percent = text.endsWith("%");
        String number = (percent ? text.substring(0, text.length() - 1) : text).strip();
        double rate = DECIMAL.matcher(number).matches()
                ? new BigDecimal(number).movePointLeft(percent ? 2 : 0).doubleValue()
                : 0;
        if (rate < 1e-15 || rate > 0.5) {
            throw new IllegalArgumentException("expected a rate from 1e-15 to 0.5, such as 0.001 or 0.1%");
        }
        return rate;
    }

    public static Duration duration(String text) {
        if (DECIMAL.matcher(text).matches()) {
            if (new BigDecimal(text).signum() == 0) {
                return Duration.ZERO;
            }
            throw new IllegalArgumentException("a duration needs a unit; write " + text + "s or " + text + "ms");
        }
        String lower = text.toLowerCase(Locale.ROOT);
        BigDecimal nanos = lower.startsWith("p") ? isoNanos(text) : sumOfAmounts(lower);
        if (nanos.signum() < 0 || nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0) {
            throw new IllegalArgumentException("expected a duration from zero to ten years");
        }
        return Duration.ofNanos(nanos.longValue());
    }

    public static Pattern pattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "not a regular expression"
                            + (Globs.isGlob(text)
                                    ? ": " + Globs.remark(text)
                                    : ", such as \\.pdf$: " + e.getDescription()),
                    e);
        }
    }

    static long size(String text, long most) {
        if (DECIMAL.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "a size needs a unit; write " + text + "MB, " + text + "KB or " + text + "B");
        }
        Matcher amount = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
        int shift = !amount.matches()
                ? -1
                : switch (amount.group(2)) {
                    case "b", "byte", "bytes" -> 0;
                    case "k", "kb", "ki", "kib", "kilobyte", "kilobytes" -> 10;
                    case "m", "mb", "mi", "mib", "megabyte", "megabytes" -> 20;
                    case "g", "gb", "gi", "gib", "gigabyte", "gigabytes" -> 30;
                    default -> -1;
                };
        double bytes = shift < 0 ? 0 : Math.scalb(Double.parseDouble(amount.group(1)), shift);
        if (bytes < 1 || bytes > (double) most) {
            throw new IllegalArgumentException("expected a size such as 500KB or 1.5MB, up to " + (most >> 20) + "MB");
        }
        return (long) bytes;
    }

    private static BigDecimal isoNanos(String text) {
        try {
            return BigDecimal.valueOf(Duration.parse(text).toNanos());
        } catch (DateTimeParseException | ArithmeticException e) {
            throw notADuration();
        }
    }

    private static BigDecimal sumOfAmounts(String text) {
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        for (Matcher amount = AMOUNT.matcher(text); amount.find(); end = amount.end()) {
            Duration unit = switch (amount.group(2)) {
                case "ms", "msec", "msecs", "millis", "millisecond", "milliseconds" -> Duration.ofMillis(1);
                case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
                case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
                case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
                case "d", "day", "days" -> Duration.ofDays(1);
                case "w", "week", "weeks" -> Duration.ofDays(7);
                default -> throw notADuration();
            };
            nanos = nanos.add(new BigDecimal(amount.group(1)).multiply(BigDecimal.valueOf(unit.toNanos())));
        }
        if (end == 0 || end < text.length()) {
            throw notADuration();
        }
        return nanos;
    }

    private static IllegalArgumentException notADuration() {
        return new IllegalArgumentException("expected a duration such as 200ms, 1.5s, 10m or 1h30m");
    }
}
