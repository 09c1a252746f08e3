package dev.bloomcrawl.feature.content;

import java.util.Set;
import org.jsoup.nodes.Element;

/** The boxes in which manuals set a note or a warning apart. */
final class Admonitions {
    private static final Set<String> CLASSES = Set.of(
            "admonition",
            "admonitionblock",
            "theme-admonition",
            "callout",
            "markdown-alert",
            "notecard",
            "custom-block",
            "note",
            "warning",
            "tip",
            "caution",
            "important");

    private Admonitions() {}

    static boolean isOne(Element element) {
        return (element.nameIs("div") || element.nameIs("aside") || element.nameIs("section"))
                && Tags.hasClassIn(element, CLASSES);
    }
}
