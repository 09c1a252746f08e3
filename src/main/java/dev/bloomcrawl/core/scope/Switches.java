package dev.bloomcrawl.core.scope;

import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the links that choose a language, a currency or a view. A server may keep such a choice for all later pages. */
public final class Switches {
    private static final String LOOKS =
            "theme|skin|style|layout|display|mobile|desktop|font|fontsize|units?|limit|per_?page|page_?size";
    private static final Pattern LOOK =
            Pattern.compile("(?i)(?:.*[-_.])?(?:" + LOOKS + "|print(?:able)?|(?:sort|order)(?:_?by)?)");
    private static final String PREFERENCES =
            "lang|language|lng|locale|hl|currency|curr?|country|region|store|view|mode|" + LOOKS;
    private static final Pattern PREFERENCE = Pattern.compile(
            "(?i)(?:.*[-_.]|set|use|change|switch|toggle|site|ui)?(?:" + PREFERENCES + ")(?:[-_]?(?:code|id))?");
    private static final Pattern SETS_PREFERENCE =
            Pattern.compile("(?i)/(?:set|change|switch|toggle|choose)[-_/]?(?:" + PREFERENCES + ")(?:[/.]|$)");

    /** These say which page is meant. */
    private static final Pattern IDENTIFIER =
            Pattern.compile("(?i)(?:.*[-_])?(?:\\w?id|title|name|slug|path|file|doc|document|article|post"
                    + "|topic|thread|item|product|category|cat|tag|section|chapter|page|route|module|query|search"
                    + "|user|author|folder|project|group|label|content|seite|pagina|[a-z])");

    /** A switch is off or on, or has a word or a code such as {@code pt-BR} for its value. */
    private static final Pattern SETTING = Pattern.compile("[01]?|\\D{1,24}");

    private Switches() {}

    /** Returns whether a link leads to the page that it stands on with another choice made, or to a URL that only makes one. */
    public static boolean isSwitch(QueuedUrl link) {
        if (link.referrer() == null || link.kind() != QueuedUrl.Kind.PAGE || link.hint() == QueuedUrl.Hint.WANTED) {
            return false;
        }
        if (setsPreference(link.url())) {
            return true;
        }
        if (!link.url().hasQuery()) {
            return false;
        }
        Address to = Address.of(link.url());
        Address from = Address.of(WebUrl.restore(link.referrer()));
        List<String> changed = to.without(from.parameters()::contains).choices();
        return to.path().equals(from.path())
                && changed.stream().noneMatch(Switches::identifies)
                && changed.stream().anyMatch(Switches::isChoice);
    }

    /** Returns whether a URL's words say that it sets a preference. */
    public static boolean namesPreference(WebUrl url) {
        return setsPreference(url) || Address.of(url).choices().stream().anyMatch(Switches::namesPreference);
    }

    /** Returns whether a cookie saves a preference that its URL chose, as {@code lang=de} does for {@code /de/} or {@code ?l=de}. */
    public static boolean savesChoice(WebUrl url, String name, String value) {
        boolean isPreference = namesPreference(name);
        String chosen = value.split("[-_]", 2)[0];
        return Stream.concat(
                        isPreference ? Stream.of(url.path().split("/")) : Stream.empty(),
                        Address.of(url).choices().stream()
                                .filter(each -> isPreference || namesPreference(each))
                                .map(Address::valueOf))
                .anyMatch(word -> !word.isEmpty() && word.split("[-_]", 2)[0].equalsIgnoreCase(chosen));
    }

    /** Returns whether a parameter says how to show a page, and not which. */
    public static boolean isChoice(String parameter) {
        return namesPreference(parameter)
                || (!identifies(parameter)
                        && SETTING.matcher(Address.valueOf(parameter)).matches());
    }

    /** Returns whether a parameter's name says that it shows the same content in another way. */
    public static boolean changesOnlyLooks(String parameter) {
        return LOOK.matcher(Address.nameOf(parameter)).matches();
    }

    /** It is asked of every URL, so the pattern is tried only at a segment that starts as one of its verbs does. */
    private static boolean setsPreference(WebUrl url) {
        String text = url.toString();
        int end = url.pathEnd();
        for (int slash = url.pathStart(); slash >= 0 && slash + 2 < end; slash = text.indexOf('/', slash + 1)) {
            int first = text.charAt(slash + 1) | 0x20;
            int second = text.charAt(slash + 2) | 0x20;
            if (((first == 's' && (second == 'e' || second == 'w'))
                            || (first == 'c' && second == 'h')
                            || (first == 't' && second == 'o'))
                    && SETS_PREFERENCE.matcher(text).region(slash, end).lookingAt()) {
                return true;
            }
        }
        return false;
    }

    private static boolean namesPreference(String parameter) {
        return PREFERENCE.matcher(Address.nameOf(parameter)).matches();
    }

    private static boolean identifies(String parameter) {
        return !namesPreference(parameter)
                && IDENTIFIER.matcher(Address.nameOf(parameter)).matches();
    }
}
