package dev.bloomcrawl.feature.content;

import java.util.List;
import java.util.Locale;
import java.util.Map;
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

    /** By a word of its class: the kind as GitHub's Markdown names it. */
    private static final List<Map.Entry<String, String>> KINDS = List.of(
            Map.entry("danger", "CAUTION"),
            Map.entry("error", "CAUTION"),
            Map.entry("caution", "CAUTION"),
            Map.entry("warning", "WARNING"),
            Map.entry("important", "IMPORTANT"),
            Map.entry("tip", "TIP"),
            Map.entry("hint", "TIP"),
            Map.entry("note", "NOTE"),
            Map.entry("info", "NOTE"));

    private Admonitions() {}

    /** Returns a line that says what kind it is, or the empty string if that is unknown or its own first words say it. */
    static String kindOf(Element box) {
        String text = box.text();
        String start = text.substring(0, Math.min(20, text.length())).toLowerCase(Locale.ROOT);
        return text.isEmpty() || KINDS.stream().anyMatch(kind -> start.contains(kind.getKey()))
                ? ""
                : KINDS.stream()
                        .filter(kind -> Tags.hasClassWord(box, kind.getKey()))
                        .map(kind -> "[!" + kind.getValue() + "]")
                        .findFirst()
                        .orElse("");
    }

    static boolean isOne(Element element) {
        return (element.nameIs("div") || element.nameIs("aside") || element.nameIs("section"))
                && Tags.hasClassIn(element, CLASSES);
    }
}
