package dev.bloomcrawl.feature.content;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jsoup.nodes.Element;

/** Questions about an element's tag and classes. */
final class Tags {
    private static final Set<String> BLOCKS = new HashSet<>(List.of(
            ("html body main article section nav aside header footer div p address blockquote center details summary"
                            + " dialog dl dt dd fieldset legend figure figcaption form h1 h2 h3 h4 h5 h6 hgroup hr ul ol menu li pre table caption thead tbody tfoot tr td th")
                    .split(" ", -1)));

    /** An attribute of ours, on a name that was put before what it names. The two are kept or left out together. */
    static final String CAPTION = "data-bloomcrawl-caption";

    private Tags() {}

    /** Returns whether any of an element's classes has one of these words, between its hyphens and underscores. */
    static boolean hasClassWord(Element element, String... words) {
        String classes = attribute(element, "class");
        for (String word : words) {
            for (int at = classes.indexOf(word); at >= 0; at = classes.indexOf(word, at + 1)) {
                int end = at + word.length();
                if ((at == 0 || !Character.isLetter(classes.charAt(at - 1)))
                        && (end == classes.length() || !Character.isLetter(classes.charAt(end)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns whether an element lies in a table's cell that has no other text. */
    static boolean isAloneInCell(Element element) {
        Element cell = element.parent();
        for (int level = 0; level < 3 && cell != null && !cell.nameIs("td") && !cell.nameIs("th"); level++) {
            cell = cell.nameIs("a") || cell.nameIs("button") ? null : cell.parent();
        }
        return cell != null
                && (cell.nameIs("td") || cell.nameIs("th"))
                && cell.childNodeSize() < 10
                && cell.text().equals(element.text());
    }

    static boolean isBlock(Element element) {
        return BLOCKS.contains(element.normalName());
    }

    static boolean isHeading(Element element) {
        String name = element.normalName();
        return name.length() == 2 && name.charAt(0) == 'h' && name.charAt(1) >= '1' && name.charAt(1) <= '6';
    }

    /** Returns an attribute by its lower-case name. jsoup's own look-up ignores case and knows {@code abs:}, which is slower. */
    static String attribute(Element element, String name) {
        return element.attributesSize() == 0 ? "" : element.attributes().get(name);
    }

    /** Returns whether any of an element's classes is in a set. It is called for most elements, so it splits by hand. */
    static boolean hasClassIn(Element element, Set<String> names) {
        String classes = attribute(element, "class");
        for (int start = 0, end; start < classes.length(); start = end + 1) {
            for (end = start; end < classes.length() && classes.charAt(end) > ' '; ) {
                end++;
            }
            if (names.contains(classes.substring(start, end))) {
                return true;
            }
        }
        return false;
    }

    /** Returns the value of a property in an element's style attribute, in lower case, or the empty string. */
    static String style(Element element, String property) {
        String style = attribute(element, "style");
        if (style.isEmpty()) {
            return "";
        }
        String value = "";
        for (String declaration : style.toLowerCase(Locale.ROOT).split(";", -1)) {
            int colon = declaration.indexOf(':');
            if (colon > 0 && declaration.substring(0, colon).strip().equals(property)) {
                value = declaration
                        .substring(colon + 1)
                        .replace("!important", "")
                        .strip();
            }
        }
        return value;
    }
}
