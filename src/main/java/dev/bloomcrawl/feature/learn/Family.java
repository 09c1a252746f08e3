package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * URLs that are likely to serve one purpose.
 *
 * @param name a pattern that people can read. It is also the family's key
 * @param patience how many samples in a row must give no page before the rest are held
 */
record Family(String name, int patience) {
    static final int PATIENCE = 6;
    private static final String COMBINATIONS = "?... (several parameters at once)";

    /** A plain path is seldom machinery. */
    private static final int PATIENCE_WITH_PATHS = 12;

    /** The values of these parameters choose among a few jobs, as in {@code action=edit}. */
    private static final Pattern JOB = Pattern.compile(
            "(?i)(?:action|act|do|op|cmd|a|task|mode|view|tab|page|route|module|controller|option|format)=[a-z][-a-z_./]{0,40}");

    /** A value may start with a namespace, as in {@code Help:Contents}. */
    private static final Pattern NAMESPACE = Pattern.compile("\\p{L}+[:/]");

    /** Returns the families of a link that has a query or is an alternate, the narrowest first. */
    static List<Family> byParameters(Link link) {
        Address to = link.to();
        if (link.hint() == Hint.ALTERNATE) {
            return List.of(new Family("the feeds and API answers of " + to.origin(), PATIENCE));
        }
        if (link.turnsPage() || to.choices().isEmpty()) {
            return List.of();
        }
        List<String> changes = link.changes();
        boolean keepsOthers = changes.size() < to.choices().size();
        String query = (keepsOthers ? "?...&" : "?")
                + (changes.isEmpty()
                        ? "(fewer)"
                        : changes.stream()
                                .map(each -> featureOf(each, changes.size() == 1))
                                .distinct()
                                .collect(Collectors.joining("&")));
        String widePath = link.staysOnPath() ? to.origin() + "/*" : pathShape(to);
        Stream<Family> byChange =
                Stream.of(to.path() + query, widePath + query).distinct().map(name -> new Family(name, PATIENCE));
        return link.isCombination()
                ? Stream.concat(byChange, Stream.of(new Family(pathShape(to) + COMBINATIONS, PATIENCE)))
                        .toList()
                : byChange.toList();
    }

    /** Returns the family of all that lies under a folder. */
    static Family under(String folder) {
        return new Family(folder + "*", PATIENCE_WITH_PATHS);
    }

    /** Returns the family of the links that add one word to their page's path, as {@code /edit} does, or null. */
    static @Nullable Family byEnding(Link link) {
        String path = link.to().path().replaceFirst("/$", "");
        int slash = path.lastIndexOf('/');
        Address from = link.from();
        return from != null
                        && slash > from.origin().length()
                        && from.path().replaceFirst("/$", "").equals(path.substring(0, slash))
                        && path.substring(slash + 1).chars().noneMatch(Character::isDigit)
                ? new Family(from.origin() + "/*" + path.substring(slash), PATIENCE_WITH_PATHS)
                : null;
    }

    /** Returns a path with a star for each segment that has a digit. */
    static String pathShape(Address address) {
        return address.origin() + mask(address.path().substring(address.origin().length()));
    }

    static String mask(String path) {
        StringBuilder shape = new StringBuilder();
        for (int start = 0; start < path.length(); ) {
            int end = start + 1;
            boolean hasDigit = false;
            for (; end < path.length() && path.charAt(end) != '/'; end++) {
                // The digits of an escape are no number.
                hasDigit |= Character.isDigit(path.charAt(end))
                        && path.charAt(end - 1) != '%'
                        && (end < 2 || path.charAt(end - 2) != '%');
            }
            shape.append(hasDigit ? "/*" : path.substring(start, end));
            start = end;
        }
        return shape.toString();
    }

    private static String featureOf(String parameter, boolean isAlone) {
        String name = Address.nameOf(parameter);
        String value = Address.valueOf(parameter);
        if (JOB.matcher(name + "=" + value).matches()) {
            return name + "=" + value;
        }
        Matcher namespace = NAMESPACE.matcher(value);
        return name + "=" + (isAlone && namespace.lookingAt() ? namespace.group() : "") + "*";
    }

    /** Returns whether it takes in links of all purposes, so that what its samples were says little of the next. */
    boolean isMixed() {
        return name.endsWith(COMBINATIONS);
    }
}
