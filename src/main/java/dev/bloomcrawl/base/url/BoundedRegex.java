package dev.bloomcrawl.base.url;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs a user's regular expression on text from the web, with a bound on the work. */
public final class BoundedRegex {
    /** About a fifth of a second. A pattern such as {@code .*x} needs a third of this for the longest usual URL. */
    private static final long STEPS = 50_000_000;
    /** So that a pattern which reads a long text once or twice is never stopped. */
    private static final long STEPS_PER_CHARACTER = 100;

    /** The pattern could not decide. The message names it, and says how to mend it. */
    public static final class TooCostly extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooCostly(Pattern pattern, String problem) {
            super("the regular expression " + pattern + " " + problem, null, false, false);
        }
    }

    private BoundedRegex() {}

    /** Returns whether a pattern is found in a text, or throws {@link TooCostly}. */
    public static boolean find(Pattern pattern, String text) {
        return finds(pattern.matcher(new CountedText(pattern, text)));
    }

    /** Returns the first match's first group, or all of it if the pattern has none. Null if nothing is found. */
    public static @Nullable String firstGroup(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(new CountedText(pattern, text));
        return finds(matcher) ? matcher.group(Math.min(1, matcher.groupCount())) : null;
    }

    private static boolean finds(Matcher matcher) {
        try {
            return matcher.find();
        } catch (StackOverflowError e) {
            throw new TooCostly(
                    matcher.pattern(),
                    "overflowed the stack; repeat a class such as [\\w-]+, not a group such as (\\w|-)+");
        }
    }

    /** Counts the characters that the matcher reads. That is the only way to stop one, and the same on every machine. */
    private static final class CountedText implements CharSequence {
        private final Pattern pattern;
        private final String text;
        private long stepsLeft;

        CountedText(Pattern pattern, String text) {
            this.pattern = pattern;
            this.text = text;
            this.stepsLeft = STEPS + STEPS_PER_CHARACTER * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--stepsLeft < 0) {
                throw new TooCostly(pattern, "ran too long; write it with fewer repeats that can match the same text");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
