package dev.bloomcrawl.feature.content;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/** Makes blocks of the spans that a style shows as blocks, so that their words do not run together. */
final class BlockStyles {
    private static final Set<String> BLOCK_DISPLAYS = Set.of("block", "flex", "grid", "list-item", "flow-root");

    /** A rule for spans with one class or attribute, with nothing that could make it conditional. */
    private static final Pattern RULE = Pattern.compile(
            "(?:^|[},])\\s*+(?:span)?(?:\\.([\\w-]++)|\\[([\\w-]++)=[\"']?([\\w-]++)[\"']?])\\s*+\\{[^{}]{0,200}?display\\s*:\\s*block");

    private static final int MOST_ATTRIBUTES = 20;

    private final List<Element> spans = new ArrayList<>();
    private final Set<String> classes = new HashSet<>(Set.of("block", "d-block"));
    private final Map<String, Boolean> blockClassLists = new HashMap<>();
    private final Set<List<String>> attributes = new HashSet<>();

    void readSheet(String css) {
        for (Matcher rule = RULE.matcher(Visibility.unconditionalPartOf(css)); rule.find(); ) {
            if (rule.group(1) != null) {
                classes.add(rule.group(1));
            } else if (attributes.size() < MOST_ATTRIBUTES) {
                attributes.add(List.of(rule.group(2), rule.group(3)));
            }
        }
    }

    void note(Element span) {
        if (span.attributesSize() > 0) {
            spans.add(span);
        }
    }

    void apply() {
        for (Element span : spans) {
            if (span.nameIs("span") && isBlock(span) && span.closest("pre, code") == null) {
                span.tagName("div");
            }
        }
    }

    private boolean isBlock(Element span) {
        String display = Tags.style(span, "display");
        if (!display.isEmpty()) {
            return BLOCK_DISPLAYS.contains(display);
        }
        return blockClassLists.computeIfAbsent(Tags.attribute(span, "class"), list -> Tags.hasClassIn(span, classes))
                || (!attributes.isEmpty()
                        && attributes.stream()
                                .anyMatch(pair -> span.attr(pair.get(0)).equals(pair.get(1))));
    }
}
