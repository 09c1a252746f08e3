package dev.bloomcrawl.feature.content;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/**
 * What a page's head says of it.
 *
 * @param kind what it calls itself, by Open Graph or schema.org
 * @param titleWords those of its title, in lower case
 * @param summaryWords those of its description
 */
record Declarations(Kind kind, Set<String> titleWords, Set<String> summaryWords) {
    /** The later one wins, as a theme calls every page an article. */
    enum Kind {
        UNKNOWN("(?!)"),
        ARTICLE("article|newsarticle|blogposting|techarticle"),
        LIST("collectionpage|itemlist|searchresultspage"),
        PRODUCT("product|productgroup"),
        DISCUSSION("discussionforumposting|qapage");

        private final Pattern names;

        Kind(String names) {
            this.names = Pattern.compile("(?i)(?:.*/)?(?:" + names + ")");
        }
    }

    private static final Pattern TYPE = Pattern.compile("\"@type\"\\s*+:\\s*+\\[?\\s*+\"([\\w:/.]{1,60})\"");
    private static final int LONGEST_TEXT = 400;

    static Declarations of(Document document) {
        List<String> types = new ArrayList<>();
        String summary = "";
        for (Element element : document.select("meta[content], script[type*=ld+json], [itemtype]")) {
            String name = element.attr("property") + element.attr("name");
            if (element.nameIs("script")) {
                TYPE.matcher(element.data()).results().limit(100).forEach(type -> types.add(type.group(1)));
            } else if (name.endsWith("description") && summary.isEmpty()) {
                summary = element.attr("content");
            } else if (name.equals("og:type") || element.hasAttr("itemtype")) {
                types.add(name.equals("og:type") ? element.attr("content") : element.attr("itemtype"));
            }
        }
        Kind kind = Stream.of(Kind.values())
                .filter(each -> types.stream()
                        .distinct()
                        .anyMatch(type -> each.names.matcher(type).matches()))
                .reduce(Kind.UNKNOWN, (earlier, later) -> later);
        return new Declarations(kind, wordsOf(document.title()), wordsOf(summary));
    }

    /** Returns the distinct words of a text's start. */
    static Set<String> wordsOf(String text) {
        Set<String> words = new HashSet<>();
        int length = Math.min(text.length(), LONGEST_TEXT);
        for (int start = 0, end; start < length; start = end + 1) {
            for (end = start; end < length && Character.isLetterOrDigit(text.charAt(end)); ) {
                end++;
            }
            if (end > start) {
                words.add(text.substring(start, end).toLowerCase(Locale.ROOT));
            }
        }
        return words;
    }

    /** Returns the share of some words that are among others. */
    static double shareIn(Set<String> some, Set<String> others) {
        int shared = 0;
        for (String word : some) {
            shared += others.contains(word) ? 1 : 0;
        }
        return shared / (some.size() + 1.0);
    }
}
