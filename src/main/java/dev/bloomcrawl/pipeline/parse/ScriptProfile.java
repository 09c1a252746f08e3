package dev.bloomcrawl.pipeline.parse;

import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What decides whether scripts add to a page. Pages of one template have the same, so numbers and quoted texts are left out.
 *
 * @param files the paths of its scripts
 * @param details how each inline script starts, and the names of the empty elements that a script could fill
 */
public record ScriptProfile(Set<String> files, Set<String> details) {
    static final Pattern SCRIPT_TYPE = Pattern.compile("(?i)\\s*(?:module|.*script.*|text/babel|)\\s*");

    private static final long SCRIPT = Tokenizer.keyOf("script");
    private static final Set<Long> CONTAINERS = Stream.of("div section ul ol tbody table main article".split(" "))
            .map(Tokenizer::keyOf)
            .collect(Collectors.toUnmodifiableSet());
    private static final int MOST_NAMES = 200;
    private static final int LETTERS_OF_A_SCRIPT = 80;

    /** Stands for a page whose markup cannot be scanned, and that may have any scripts. */
    static final ScriptProfile UNKNOWN = new ScriptProfile(Set.of("?"), Set.of());

    /** Returns whether the page runs any script. Data in a script element does not count. */
    public boolean runsScripts() {
        return !files.isEmpty();
    }

    static ScriptProfile read(Tokenizer tokens) throws Tokenizer.Unsure {
        Set<String> files = new TreeSet<>();
        Set<String> details = new TreeSet<>();
        String openContainer = null;
        while (tokens.nextTag()) {
            if (openContainer != null && tokens.isEndTag && tokens.textBytesBefore() < "Loading...".length() + 1) {
                add(details, openContainer);
            }
            openContainer = !tokens.isEndTag && CONTAINERS.contains(tokens.name) ? nameOf(tokens) : null;
            if (tokens.name == SCRIPT && !tokens.isEndTag) {
                boolean runs = SCRIPT_TYPE
                        .matcher(Objects.requireNonNullElse(tokens.get("type"), ""))
                        .matches();
                String source = tokens.get("src");
                int start = tokens.skipText("script");
                if (runs) {
                    add(
                            files,
                            source == null
                                    ? ""
                                    : source.replaceFirst("[?#].*", "").replace("../", ""));
                    add(details, codeOf(tokens.textSince(start)));
                }
            } else {
                tokens.skipIfOnlyText();
            }
        }
        return new ScriptProfile(files, details);
    }

    private static String nameOf(Tokenizer tokens) {
        return Objects.requireNonNullElse(tokens.get("id"), "") + "."
                + Objects.requireNonNullElse(tokens.get("class"), "");
    }

    /** Returns a script's first letters outside its quotes. */
    private static String codeOf(String script) {
        StringBuilder letters = new StringBuilder();
        char quote = 0;
        for (int i = 0; i < script.length() && letters.length() < LETTERS_OF_A_SCRIPT; i++) {
            char c = script.charAt(i);
            if (quote != 0) {
                i += c == '\\' ? 1 : 0;
                quote = c == quote ? 0 : quote;
            } else if (c == '"' || c == '\'' || c == '`') {
                quote = c;
            } else if (Character.isLetter(c)) {
                letters.append(c);
            }
        }
        return letters.toString();
    }

    private static void add(Set<String> names, String name) {
        if (names.size() < MOST_NAMES) {
            names.add(name.substring(0, Math.min(name.length(), 200)).replaceAll("[a-f]*\\d[\\da-f]*", ""));
        }
    }
}
