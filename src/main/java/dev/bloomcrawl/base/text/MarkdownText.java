package dev.bloomcrawl.base.text;

import java.util.stream.Collectors;

/** Escapes text so that CommonMark shows it as it is. */
public final class MarkdownText {
    private MarkdownText() {}

    /** Returns one line of text with a backslash before each character that could be markup. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            escaped.append(isMarkup(text, i) ? "\\" : "").append(text.charAt(i));
        }
        return escaped.toString();
    }

    public static boolean isMarkup(String text, int index) {
        return switch (text.charAt(index)) {
            case '\\', '`', '*', '[', ']', '<', '~' -> true;
            case '_' ->
                index == 0
                        || !Character.isLetterOrDigit(text.charAt(index - 1))
                        || !Character.isLetterOrDigit(after(text, index));
            case '&' -> after(text, index) == '#' || Character.isLetter(after(text, index));
            default -> false;
        };
    }

    /** Keeps each line of escaped text from starting a block, and makes the line breaks hard ones. */
    public static String asParagraph(String text) {
        return text.indexOf('\n') < 0
                ? escapeStart(text)
                : text.lines().map(MarkdownText::escapeStart).collect(Collectors.joining("  \n"));
    }

    public static String codeSpan(String text) {
        String ticks = "`".repeat(longestRunOfTicks(text) + 1);
        return ticks.length() == 1 ? ticks + text + ticks : ticks + " " + text + " " + ticks;
    }

    public static int longestRunOfTicks(String text) {
        int longest = 0;
        for (int i = 0, run = 0; i < text.length(); i++) {
            run = text.charAt(i) == '`' ? run + 1 : 0;
            longest = Math.max(longest, run);
        }
        return longest;
    }

    private static String escapeStart(String line) {
        int digits = 0;
        while (digits < line.length() && line.charAt(digits) >= '0' && line.charAt(digits) <= '9') {
            digits++;
        }
        char first = digits < line.length() ? line.charAt(digits) : ' ';
        boolean spaceFollows = digits + 1 >= line.length() || line.charAt(digits + 1) == ' ';
        boolean startsBlock = digits > 0
                ? (first == '.' || first == ')') && spaceFollows
                : "#>|:".indexOf(first) >= 0
                        || (first == '+' && spaceFollows)
                        || ((first == '-' || first == '=')
                                && (spaceFollows || line.chars().allMatch(c -> "-=|: ".indexOf(c) >= 0)));
        return startsBlock ? line.substring(0, digits) + "\\" + line.substring(digits) : line;
    }

    /** The text may go on in the next node, so its end counts as the worst case. */
    private static char after(String text, int index) {
        return index + 1 < text.length() ? text.charAt(index + 1) : '#';
    }
}
