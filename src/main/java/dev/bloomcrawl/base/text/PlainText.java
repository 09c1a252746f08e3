package dev.bloomcrawl.base.text;

import java.util.function.IntPredicate;

/** Keeps text from the web or from users from acting as anything but text. */
public final class PlainText {
    private PlainText() {}

    /** Replaces whatever could move a terminal's cursor, start a new log line or reorder the text around it. */
    public static String oneLine(String text) {
        return wellFormed(replace(text, c -> c < ' ' || breaksLines(c) || isDirectional(c)));
    }

    /** Replaces what JSON leaves unescaped, but that readers of lines take for a line's end or a terminal obeys. */
    public static String forJson(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x7f && (breaksLines(c) || Character.isSurrogate(c))) {
                return wellFormed(replace(text, PlainText::breaksLines));
            }
        }
        return text;
    }

    /** Replaces each half of a surrogate pair that stands alone, as a character reference can give one, with U+FFFD. */
    public static String wellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                StringBuilder mended = new StringBuilder(text.length());
                text.codePoints()
                        .forEach(c -> mended.appendCodePoint(Character.getType(c) == Character.SURROGATE ? 0xfffd : c));
                return mended.toString();
            }
        }
        return text;
    }

    private static boolean breaksLines(int c) {
        return (c >= 0x7f && c <= 0x9f) || c == 0x2028 || c == 0x2029;
    }

    private static boolean isDirectional(int c) {
        return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }

    private static String replace(String text, IntPredicate unsafe) {
        char[] copy = null;
        for (int i = 0; i < text.length(); i++) {
            if (unsafe.test(text.charAt(i))) {
                if (copy == null) {
                    copy = text.toCharArray();
                }
                copy[i] = ' ';
            }
        }
        return copy == null ? text : new String(copy);
    }
}
