package dev.bloomcrawl.pipeline.parse;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Reads the parts of a header such as {@code <a>; rel="next", <b>; rel=prev} from left to right, as leniently as browsers do. */
final class HeaderReader {
    private final String text;
    private int at;

    HeaderReader(String text) {
        this.text = text;
    }

    /** Moves past the next occurrence of a character, and returns false if there is none. */
    boolean skipPast(char wanted) {
        until(String.valueOf(wanted));
        return at++ < text.length();
    }

    /** Returns the text before the first of some characters, without white space around it, and stops at that character. */
    String until(String ends) {
        int start = Math.min(at, text.length());
        at = start;
        while (at < text.length() && ends.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return text.substring(start, at).strip();
    }

    /**
     * Returns the parameters that follow, by their names in lower case. Of two with one name the first counts.
     *
     * @param ends what ends a value that has no quotes
     */
    Map<String, String> parameters(String ends) {
        Map<String, String> found = new HashMap<>();
        for (until(ends); skip(';'); until(ends)) {
            String name = until("=" + ends).toLowerCase(Locale.ROOT);
            found.putIfAbsent(name, !skip('=') ? "" : skip('"') ? quoted() : until(ends));
        }
        return found;
    }

    private String quoted() {
        StringBuilder value = new StringBuilder();
        for (; at < text.length() && text.charAt(at) != '"'; at++) {
            // Servers also send a Windows path with its backslashes as they are.
            at += text.startsWith("\\\"", at) || text.startsWith("\\\\", at) ? 1 : 0;
            value.append(text.charAt(at));
        }
        return value.toString();
    }

    private boolean skip(char wanted) {
        while (at < text.length() && text.charAt(at) <= ' ') {
            at++;
        }
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }
}
