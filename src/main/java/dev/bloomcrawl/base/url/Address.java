package dev.bloomcrawl.base.url;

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
public record Address(String origin, String path, List<String> parameters) {
    private static final Pattern SESSION_NAME = Pattern.compile("(?i)sess|sid$|csrf|xsrf|nonce|visitor");

    private static final Pattern PAGE_NAME = Pattern.compile(
            "(?i)(?!.*per[-_]?page)(?:.*[-_.])?(?:p|pg|pn|pagen?|paged|cpage|pagenum|pageno|pagina|seite|start|limitstart|offset|ofs|skip|first)(?:[-_]?(?:\\d+|no|nr|num|number|index))?");
    private static final Pattern CURSOR_NAME = Pattern.compile(
            "(?i).*(?:cursor|continue|continuation)|(?:next|page)[-_]?token|after|before|(?:page|file|subcat)(?:from|until)");

    public static Address of(WebUrl url) {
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

    public static String nameOf(String parameter) {
        return parameter.split("=", 2)[0];
    }

    /** Returns a parameter's value, decoded. */
    public static String valueOf(String parameter) {
        return decoded(parameter.substring(
                Math.min(parameter.length(), nameOf(parameter).length() + 1)));
    }

    /** Returns whether a parameter turns the pages of a list, as far as its name says. */
    public static boolean isPageNumber(String parameter) {
        String name = nameOf(parameter);
        return CURSOR_NAME.matcher(name).matches()
                || (PAGE_NAME.matcher(name).matches()
                        && valueOf(parameter).chars().allMatch(Character::isDigit));
    }

    /** Returns the parameters that choose something: all but the page numbers and those that are left empty. */
    public List<String> choices() {
        return parameters.stream()
                .filter(each -> !each.endsWith("=") && !isPageNumber(each))
                .toList();
    }

    /** Returns whether a parameter's value looks random, as a visitor's id does. */
    public static boolean isToken(String parameter) {
        String value = parameter.substring(nameOf(parameter).length());
        return value.length() > 8
                && !valueOf(parameter).contains("/")
                && value.chars().anyMatch(Character::isDigit)
                && value.chars().anyMatch(Character::isLetter);
    }

    /** A value that looks random may as well name a video, so here the name must say what it is. */
    public static boolean isNamedAsVisitorId(String parameter) {
        return isToken(parameter) && SESSION_NAME.matcher(nameOf(parameter)).find();
    }

    /** Returns whether a link's parameter repeats one of these, or names this path as the place to return to. */
    public boolean isEchoedBy(String parameter) {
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

    public Address without(Predicate<String> dropped) {
        return new Address(
                origin, path, parameters.stream().filter(dropped.negate()).toList());
    }

    /** Returns it with each number masked, which the pages of one calendar or list then share. */
    public String shape() {
        return origin + toString().substring(origin.length()).replaceAll("\\d+", "N");
    }

    @Override
    public String toString() {
        return parameters.isEmpty() ? path : path + "?" + String.join("&", parameters);
    }
}
