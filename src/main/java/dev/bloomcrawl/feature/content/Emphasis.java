package dev.bloomcrawl.feature.content;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Writes bold, italic and struck text so that CommonMark reads it as meant. Whether {@code *} opens or closes depends on
 * the characters on both sides of it. So a paragraph is first written with placeholders, and each pair then becomes
 * Markdown where that is sure to work, and an HTML tag elsewhere.
 */
enum Emphasis {
    BOLD('\u0001', '\u0004', "**", "strong"),
    ITALIC('\u0002', '\u0005', "*", "em"),
    STRUCK('\u0003', '\u0006', "~~", "del");

    private static final Emphasis[] ALL = values();

    /** Control characters, which no text holds by then. */
    final char opener;

    final char closer;
    private final String markdown;
    private final String tag;

    Emphasis(char opener, char closer, String markdown, String tag) {
        this.opener = opener;
        this.closer = closer;
        this.markdown = markdown;
        this.tag = tag;
    }

    static boolean isPlaceholder(char c) {
        return c >= BOLD.opener && c <= STRUCK.closer;
    }

    /** Replaces the placeholders of a paragraph. Each pair must have something in it, and no space at its ends. */
    static String resolve(String text) {
        StringBuilder out = new StringBuilder(text.length() + 16);
        Deque<String> closers = new ArrayDeque<>();
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!isPlaceholder(c)) {
                continue;
            }
            out.append(text.substring(copied, i));
            copied = i + 1;
            if (!isOpener(c)) {
                out.append(closers.pop());
            } else {
                Emphasis kind = ALL[c - BOLD.opener];
                boolean asMarkdown = worksAsMarkdown(text, i, text.indexOf(kind.closer, i), !closers.isEmpty());
                out.append(asMarkdown ? kind.markdown : "<" + kind.tag + ">");
                closers.push(asMarkdown ? kind.markdown : "</" + kind.tag + ">");
            }
        }
        return out.append(text.substring(copied)).toString();
    }

    private static boolean worksAsMarkdown(String text, int open, int close, boolean nested) {
        boolean alone = !nested && text.substring(open + 1, close).chars().noneMatch(c -> isPlaceholder((char) c));
        int before = open;
        while (before > 0 && isOpener(text.charAt(before - 1))) {
            before--;
        }
        int after = close + 1;
        while (after < text.length() && isPlaceholder(text.charAt(after)) && !isOpener(text.charAt(after))) {
            after++;
        }
        return flanks(
                        before == 0 ? ' ' : text.codePointBefore(before),
                        text.codePointAt(open + 1),
                        alone,
                        before < open)
                && flanks(
                        after == text.length() ? ' ' : text.codePointAt(after),
                        text.codePointBefore(close),
                        alone,
                        after > close + 1);
    }

    /** Beside other marks, a mark must be unable to work the other way round too. */
    private static boolean flanks(int outside, int inside, boolean alone, boolean inRun) {
        if (outside == ' ' || outside == '\n') {
            return true;
        }
        if (outside < ' ' || inRun) {
            return false;
        }
        boolean wordInside = Character.isLetterOrDigit(inside);
        return alone ? wordInside || isAsciiPunctuation(outside) : wordInside && isAsciiPunctuation(outside);
    }

    private static boolean isOpener(char c) {
        return c >= BOLD.opener && c <= STRUCK.opener;
    }

    /** An escaped star or tilde beside a mark would join its run in some parsers. */
    private static boolean isAsciiPunctuation(int c) {
        return c < 0x7f && !Character.isLetterOrDigit(c) && c != '*' && c != '~';
    }
}
