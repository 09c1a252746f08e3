package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.pipeline.RenderedPage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/** Tells the elements that a reader of a page would not see as text. */
final class Visibility {
    private static final Set<String> NEVER_TEXT = Set.of(
            "head",
            "title",
            "script",
            "style",
            "template",
            "svg",
            "iframe",
            "select",
            "textarea",
            "datalist",
            "canvas",
            "video",
            "audio",
            "rp");
    private static final Set<String> FOR_SCREEN_READERS =
            Set.of("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "MathJax_Preview");

    /** A rule for one class or id, with nothing that could make it conditional. */
    private static final Pattern HIDING_RULE = Pattern.compile(
            "(?:^|})\\s*+([.#][\\w-]++(?:\\s*+,\\s*+[.#][\\w-]++){0,20})\\s*+\\{[^{}]{0,200}?(?:display\\s*:\\s*none|visibility\\s*:\\s*hidden)");

    private static final String REVEALED = RenderedPage.REVEALED_MARK;
    private static final int LONGEST_STYLE_SHEET = 20_000;

    private final Set<String> hiddenClasses = new HashSet<>(FOR_SCREEN_READERS);
    private final Set<String> hiddenIds = new HashSet<>();

    /** By class attribute: whether it hides. A page has the same few again and again. */
    private final Map<String, Boolean> hidingClassLists = new HashMap<>();

    /** Learns what a short style sheet hides. A name that it mentions twice may be shown again, so it does not count. */
    void readStyleSheet(String css) {
        for (Matcher rule = HIDING_RULE.matcher(unconditionalPartOf(css)); rule.find(); ) {
            for (String listed : rule.group(1).split(",", -1)) {
                String name = listed.strip();
                if (css.indexOf(name) == css.lastIndexOf(name)) {
                    (name.startsWith(".") ? hiddenClasses : hiddenIds).add(name.substring(1));
                    hidingClassLists.clear();
                }
            }
        }
    }

    /** Returns what comes before a short style sheet's first media query, and nothing of a long one. */
    static String unconditionalPartOf(String css) {
        return css.length() > LONGEST_STYLE_SHEET ? "" : css.split("@media", 2)[0];
    }

    /** Has an element count as shown, as a control on the page can show it. */
    static void show(Element panel) {
        panel.attr(REVEALED, "");
    }

    /** Returns whether it is never content, whatever scripts and styles do. */
    static boolean isNeverText(Element element) {
        if (element.nameIs("button")) {
            return !isCaption(element);
        }
        return NEVER_TEXT.contains(element.normalName()) && !Formulas.isTexScript(element);
    }

    /** Returns whether it is hidden as the page stands. */
    boolean isHidden(Element element) {
        if (element.attributesSize() == 0) {
            return element.nameIs("noscript");
        }
        if (Tags.attribute(element, "aria-hidden").equals("true") && Formulas.isPictureOfOne(element)) {
            return true;
        }
        boolean hidden = element.nameIs("noscript")
                || isHiddenByAttribute(element)
                || (element.attributes().hasKey(RenderedPage.HIDDEN_MARK)
                        && !element.attr("role").equals("tabpanel"))
                || Tags.style(element, "display").equals("none")
                || Tags.style(element, "visibility").equals("hidden")
                || hidingClassLists.computeIfAbsent(
                        Tags.attribute(element, "class"), list -> Tags.hasClassIn(element, hiddenClasses))
                || (!hiddenIds.isEmpty() && hiddenIds.contains(element.id()));
        // A text for screen readers is the name of the icon beside it.
        return hidden
                && !element.hasAttr(REVEALED)
                && !(Tags.hasClassIn(element, FOR_SCREEN_READERS) && Tags.isAloneInCell(element))
                && !Formulas.wrapsOne(element)
                && !element.nameIs("body")
                && !element.nameIs("html");
    }

    /** React streams a page's late parts as hidden elements with such ids, which a script then moves into place. */
    private static boolean isHiddenByAttribute(Element element) {
        return element.attributes().hasKey("hidden")
                && !element.attr("hidden").equals("until-found")
                && !element.id().startsWith("S:")
                && !element.attr("role").equals("tabpanel");
    }

    /** The button that opens a section of an accordion holds that section's heading. */
    private static boolean isCaption(Element button) {
        Element parent = button.parent();
        return (parent != null && (Tags.isHeading(parent) || parent.nameIs("dt")))
                || (button.hasAttr("aria-expanded") && button.text().length() > 20);
    }
}
