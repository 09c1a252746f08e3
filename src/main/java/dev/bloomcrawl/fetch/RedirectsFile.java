package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.url.Escapes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code _redirects} file that many static hosts read. Each line has a path, a target and perhaps a status. A path may have
 * {@code :names} for its segments, and end in {@code *}, which the target calls {@code :splat}. The first line that matches wins.
 */
final class RedirectsFile {
    /** A line with more words has a condition, such as a country, that a check cannot meet. One for a host name is left out too. */
    private static final Pattern LINE =
            Pattern.compile("\\s*(/\\S*)\\s+([^\\s=]\\S*)(?:\\s+(\\d{3})(!?))?\\s*(?:#.*)?");

    private static final Pattern PLACEHOLDER = Pattern.compile(":[A-Za-z]\\w*");

    /**
     * What a line says.
     *
     * @param status 200 if the target is served in the place of the path
     * @param isForced it holds even if there is a file at that path
     */
    record Rule(int line, String from, String to, int status, boolean isForced) {}

    private final Map<String, Rule> plain = new HashMap<>();
    private final List<Rule> patterns = new ArrayList<>();

    RedirectsFile(String text) {
        int number = 0;
        for (String line : (Iterable<String>) text.lines()::iterator) {
            Matcher words = LINE.matcher(line);
            if (words.matches()) {
                Rule rule = new Rule(
                        number++,
                        keyOf(words.group(1)),
                        words.group(2),
                        Integer.parseInt(Objects.requireNonNullElse(words.group(3), "301")),
                        "!".equals(words.group(4)));
                if (rule.from().endsWith("*") || rule.from().contains("/:")) {
                    patterns.add(rule);
                } else {
                    plain.putIfAbsent(rule.from(), rule);
                }
            }
        }
    }

    /** Returns the rule for a URL's path, with its target filled in, or null. */
    @Nullable
    Rule ruleFor(String path) {
        if (plain.isEmpty() && patterns.isEmpty()) {
            return null;
        }
        Rule exact = plain.get(keyOf(path));
        for (Rule rule : patterns) {
            Map<String, String> values = exact != null && exact.line() < rule.line() ? null : match(rule.from(), path);
            if (values != null) {
                String to = PLACEHOLDER
                        .matcher(rule.to())
                        .replaceAll(name -> Matcher.quoteReplacement(values.getOrDefault(name.group(), name.group())));
                return new Rule(rule.line(), rule.from(), to, rule.status(), rule.isForced());
            }
        }
        return exact;
    }

    private static @Nullable Map<String, String> match(String pattern, String path) {
        String[] wanted = pattern.split("/", -1);
        String[] given = path.split("/", wanted.length);
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < wanted.length; i++) {
            String segment = i < given.length ? given[i] : "";
            boolean isLast = i == wanted.length - 1;
            if (isLast && wanted[i].endsWith("*")) {
                String start = wanted[i].substring(0, wanted[i].length() - 1);
                values.put(":splat", segment.substring(Math.min(start.length(), segment.length())));
                return segment.startsWith(start) ? values : null;
            }
            segment = isLast ? segment.replaceFirst("/$", "") : segment;
            if (wanted[i].startsWith(":")
                    ? segment.isEmpty() || segment.contains("/")
                    : !wanted[i].equals(Escapes.decode(segment))) {
                return null;
            }
            values.put(wanted[i], segment);
        }
        return values;
    }

    /** The hosts ignore a slash at the end. */
    private static String keyOf(String path) {
        return Escapes.decode(path.endsWith("/") ? path.substring(0, path.length() - 1) : path);
    }
}
