package dev.bloomcrawl.feature.content;

import java.util.Locale;
import org.jsoup.nodes.Element;

/** The parts of a page that HTML or ARIA names. */
enum Landmark {
    MAIN,
    ARTICLE,
    NAVIGATION,
    HEADER,
    FOOTER,
    ASIDE,
    FORM,
    DIALOG,
    FIGURE,
    LIST_ITEM,
    TABLE,
    QUOTE;

    final String featureName = "in_" + name().toLowerCase(Locale.ROOT);

    @SuppressWarnings("EnumOrdinal")
    int bit() {
        return 1 << ordinal();
    }

    static int bitsOf(Element element) {
        return bitOf(element.normalName())
                | (element.attributesSize() == 0 ? 0 : bitOf(Tags.attribute(element, "role")));
    }

    private static int bitOf(String tagOrRole) {
        return switch (tagOrRole) {
            case "main" -> MAIN.bit();
            case "article" -> ARTICLE.bit();
            case "nav", "navigation", "search", "menubar" -> NAVIGATION.bit();
            case "header", "banner" -> HEADER.bit();
            case "footer", "contentinfo" -> FOOTER.bit();
            case "aside", "complementary" -> ASIDE.bit();
            case "form" -> FORM.bit();
            case "dialog", "alertdialog" -> DIALOG.bit();
            case "figure" -> FIGURE.bit();
            case "li" -> LIST_ITEM.bit();
            case "table" -> TABLE.bit();
            case "blockquote" -> QUOTE.bit();
            default -> 0;
        };
    }
}
