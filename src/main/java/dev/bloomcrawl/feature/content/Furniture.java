package dev.bloomcrawl.feature.content;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;

/** Tells what a site puts on every page and no reader takes for content, wherever it stands. */
final class Furniture {
    private static final Pattern CONSENT = Pattern.compile(
            "(?i)(?:cookies?|consent|gdpr)[-_ ]?(?:banner|bar|notice|notification|popup|dialog|modal|consent|law|sdk|manager|message)");
    private static final Pattern EDIT_OR_JUMP = Pattern.compile(
            "(?i)(?:^|[-_ ])(?:edit-?(?:section|link|page)|section-?edit|(?:skip|jump)-?(?:link|to|nav)|print-?(?:footer|only)|only-print|visible-print)");
    private static final Pattern JUMP_WORDS =
            Pattern.compile("(?i)(?:skip|jump) to (?:the )?(?:main|content|nav|search|menu|footer).{0,20}");
    private static final int LONGEST_LINE = 200;

    /** By class attribute. A page has the same few again and again. */
    private final Map<String, Boolean> consentNames = new HashMap<>();

    private final Map<String, Boolean> linkNames = new HashMap<>();

    boolean includes(Element element) {
        if (element.attributesSize() == 0) {
            return false;
        }
        String classes = Tags.attribute(element, "class");
        if (!classes.isEmpty()
                && linkNames.computeIfAbsent(
                        classes, list -> EDIT_OR_JUMP.matcher(list).find())) {
            return element.text().length() <= LONGEST_LINE && !Tags.isHeading(element);
        }
        if (element.nameIs("a")) {
            return Tags.attribute(element, "rel").equals("edit") || isJumpLink(element);
        }
        return Tags.isBlock(element) && isConsentNotice(element, classes);
    }

    private static boolean isJumpLink(Element link) {
        return Tags.attribute(link, "href").startsWith("#")
                && link.firstChild() instanceof TextNode words
                && words.getWholeText().contains("p to ")
                && JUMP_WORDS.matcher(words.text().strip()).matches();
    }

    /** A notice asks for an answer. A manual's section on such notices has the same name, and no button. */
    private boolean isConsentNotice(Element block, String classes) {
        boolean isNamed = (!classes.isEmpty() && consentNames.computeIfAbsent(classes, Furniture::namesConsent))
                || namesConsent(Tags.attribute(block, "id"))
                || namesConsent(Tags.attribute(block, "aria-label"));
        return isNamed
                && !block.nameIs("body")
                && !block.nameIs("html")
                && block.selectFirst("h1, main, pre") == null
                && block.selectFirst("button, input, [role=button], [onclick], a[class*=accept], a[id*=accept]")
                        != null;
    }

    private static boolean namesConsent(String name) {
        return (name.contains("ookie") || name.contains("onsent") || name.contains("gdpr"))
                && CONSENT.matcher(name).find();
    }
}
