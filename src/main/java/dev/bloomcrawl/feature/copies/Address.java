package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.base.url.WebUrl;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A URL as its path and its parameters. Their order is dropped.
 *
 * @param path with the origin and any route
 * @param parameters each as {@code name=value}, sorted
 */
record Address(String origin, String path, List<String> parameters) {
    private static final Pattern SESSION_NAME = Pattern.compile("(?i)sess|sid$|csrf|xsrf|nonce|visitor");

    static Address of(WebUrl url) {
        String[] pathAndQuery = url.withoutRoute().toString().split("\\?", 2);
        return new Address(
                url.origin(),
                pathAndQuery[0] + url.route(),
                pathAndQuery.length < 2
                        ? List.of()
                        : Stream.of(pathAndQuery[1].split("&"))
                                .filter(each -> !each.isEmpty())
                                .sorted()
                                .toList());
    }

    static String nameOf(String parameter) {
        return parameter.split("=", 2)[0];
    }

    /** Returns whether a parameter's value looks random, as a visitor's id does. */
    static boolean isToken(String parameter) {
        String value = parameter.substring(nameOf(parameter).length());
        return value.length() > 8
                && value.chars().anyMatch(Character::isDigit)
                && value.chars().anyMatch(Character::isLetter);
    }

    /** A value that looks random may as well name a video, so here the name must say what it is. */
    static boolean isNamedAsVisitorId(String parameter) {
        return isToken(parameter) && SESSION_NAME.matcher(nameOf(parameter)).find();
    }

    /** Returns whether a link's parameter repeats one of these, or names this path as the place to return to. */
    boolean isEchoedBy(String parameter) {
        if (parameters.contains(parameter)) {
            return true;
        }
        String value = decoded(parameter.substring(parameter.indexOf('=') + 1)).split("\\?", 2)[0];
        return value.contains("/")
                && decoded(value.startsWith("/") ? origin + value : value).equals(decoded(path));
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException badEscape) {
            return text;
        }
    }

    Address without(Predicate<String> dropped) {
        return new Address(
                origin, path, parameters.stream().filter(dropped.negate()).toList());
    }

    /** Returns it with each number masked, which the pages of one calendar or list then share. */
    String shape() {
        return origin + toString().substring(origin.length()).replaceAll("\\d+", "N");
    }

    @Override
    public String toString() {
        return parameters.isEmpty() ? path : path + "?" + String.join("&", parameters);
    }
}
