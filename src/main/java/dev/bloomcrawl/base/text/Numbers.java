package dev.bloomcrawl.base.text;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a number as pages write it, in any country's way. It guesses nothing: 1,226 alone may be two numbers. */
public final class Numbers {
    private static final Pattern NUMBER = Pattern.compile(
            "(?:\\d{1,3}(?:[\\h'’]\\d{3})++(?!\\d)|\\d++|(?<![\\p{L}.])(?=\\.\\d))(?:[.,]\\d++)*+",
            Pattern.UNICODE_CHARACTER_CLASS);
    private static final Pattern MINUS = Pattern.compile("(?:^|[\\h(:])[-−]\\p{Sc}?$|\\p{Sc}\\h?[-−]$");

    /** After these, as in 1.2k or 3 million, the digits are not the whole number. */
    private static final Pattern SCALE = Pattern.compile(
            "(?:[kKMB]|bn|\\h?(?i:thousand|million|billion|mio|mrd)\\w*)(?!\\p{L})|\\h?[万億亿]|[eE][+-]?\\d");

    /** Amounts in these currencies are written with a decimal point, and amounts before a euro sign with a decimal comma. */
    private static final Pattern POINT_CURRENCY = Pattern.compile("(?:(?<!R)\\$|[£¥₹₩]|USD|GBP|JPY|INR)\\h?$");

    private static final Pattern COMMA_CURRENCY = Pattern.compile("\\h?(?:€|EUR)");
    private static final Pattern GROUPED = Pattern.compile("\\d+|\\d{1,3}(?:_\\d{3})+|\\d{1,2}(?:_\\d{2})+_\\d{3}");
    private static final int LONGEST = 40;

    private Numbers() {}

    /** Returns the one number in a text, or null if it has none, several, or one that can be read in two ways. */
    public static @Nullable BigDecimal in(String text) {
        Matcher found = NUMBER.matcher(text);
        if (!found.find() || found.group().length() > LONGEST) {
            return null;
        }
        String before = text.substring(Math.max(0, found.start() - 5), found.start());
        String after = text.substring(found.end(), Math.min(text.length(), found.end() + 12));
        StringBuilder ascii = new StringBuilder();
        found.group()
                .codePoints()
                .forEach(c -> ascii.append(
                        Character.isDigit(c)
                                ? (char) ('0' + Character.digit(c, 10))
                                : c == '.' || c == ',' ? (char) c : '_'));
        String written = ascii.toString();
        if (found.find() || SCALE.matcher(after).lookingAt()) {
            return null;
        }
        int last = Math.max(written.lastIndexOf('.'), written.lastIndexOf(','));
        boolean hasFraction = last >= 0 && written.indexOf(written.charAt(last)) == last;
        if (written.matches("[1-9]\\d{0,2}[.,]\\d{3}")) {
            boolean usesPoint = POINT_CURRENCY.matcher(before).find();
            if (!usesPoint && !COMMA_CURRENCY.matcher(after).lookingAt()) {
                return null;
            }
            // With three decimals it may be a price of fuel, or be from a country that writes the sign otherwise.
            if (usesPoint == (written.charAt(last) == '.')) {
                return null;
            }
            hasFraction = false;
        }
        String whole = (hasFraction ? written.substring(0, last) : written).replaceAll("[.,]", "_");
        if (!whole.isEmpty() && !GROUPED.matcher(whole).matches()) {
            return null;
        }
        BigDecimal number = new BigDecimal((MINUS.matcher(before).find() ? "-0" : "0")
                + whole.replace("_", "")
                + (hasFraction ? "." + written.substring(last + 1) : ""));
        return new BigDecimal(number.stripTrailingZeros().toPlainString());
    }
}
