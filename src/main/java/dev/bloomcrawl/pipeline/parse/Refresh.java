package dev.bloomcrawl.pipeline.parse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of a meta refresh or a Refresh header, by HTML's "shared declarative refresh steps". */
public final class Refresh {
    private static final Pattern DELAY =
            Pattern.compile("\\s*+[0-9.]++(?:\\s*+[;,]|\\s)\\s*+(?:url\\s*+=\\s*+)?", Pattern.CASE_INSENSITIVE);

    private Refresh() {}

    /** Returns the reference that it leads to, or null if it only reloads or is invalid. */
    public static @Nullable String target(@Nullable String value) {
        Matcher delay = value == null ? null : DELAY.matcher(value);
        if (value == null || delay == null || !delay.lookingAt() || delay.end() == value.length()) {
            return null;
        }
        String rest = value.substring(delay.end());
        char quote = rest.charAt(0);
        if (quote != '"' && quote != '\'') {
            return rest;
        }
        int closing = rest.indexOf(quote, 1);
        return rest.substring(1, closing < 0 ? rest.length() : closing);
    }
}
