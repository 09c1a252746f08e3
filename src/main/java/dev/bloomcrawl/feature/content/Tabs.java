package dev.bloomcrawl.feature.content;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Puts each tab's name before its panel, and shows all panels. Otherwise the names run together above texts that contradict each other. */
record Tabs(Function<String, @Nullable Element> withId) {
    private static final int MOST_TABS = 50;

    /** Returns the id of what a control opens, or the empty string. */
    static String targetOf(Element control) {
        String controls = Tags.attribute(control, "aria-controls");
        if (!controls.isEmpty()) {
            return controls.strip();
        }
        if (control.nameIs("a") && !Tags.attribute(control, "href").startsWith("#")) {
            return "";
        }
        String toggled =
                control.hasAttr("data-bs-target") ? control.attr("data-bs-target") : control.attr("data-target");
        String target = toggled.isEmpty() && isTab(control) ? control.attr("href") : toggled;
        return target.startsWith("#") ? target.substring(1) : "";
    }

    private static boolean isTab(Element control) {
        Element item = control.parent();
        Element list = item != null && item.nameIs("li") ? item.parent() : item;
        return control.attr("role").equals("tab") || (list != null && Tags.hasClassWord(list, "tabs", "tablist"));
    }

    /** For tabs by their role, or in a list whose class says so. */
    void nameByControls(List<Element> controls, List<Element> withRoles) {
        Map<String, Element> byLabel = new HashMap<>();
        withRoles.stream().filter(Tabs::isPanel).forEach(panel -> byLabel.put(panel.attr("aria-labelledby"), panel));
        byLabel.remove("");
        Map<Element, List<Element>> lists = new LinkedHashMap<>();
        for (Element tab : controls) {
            Element item = tab.parent();
            Element list = item != null && (item.nameIs("li") || item.childrenSize() == 1) ? item.parent() : item;
            if (list != null && isTab(tab)) {
                lists.computeIfAbsent(list, absent -> new ArrayList<>()).add(tab);
            }
        }
        lists.forEach((list, tabs) -> {
            List<Element> panels = tabs.stream()
                    .map(tab -> byLabel.containsKey(tab.id()) ? byLabel.get(tab.id()) : withId.apply(targetOf(tab)))
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            name(tabs, panels.isEmpty() ? panelsAfter(list, tabs.size(), Tabs::isPanel) : panels);
        });
    }

    /** For tabs without a script: a radio button and a label for each, and a style sheet that shows the chosen panel. */
    void nameByRadios(List<Element> radios) {
        Map<List<Object>, List<Element>> groups = new LinkedHashMap<>();
        for (Element radio : radios) {
            Element parent = radio.parent();
            if (parent != null
                    && radio.closest("form") == null
                    && Tags.hasClassWord(parent, "tab", "tabs", "tabbed", "tabset")) {
                groups.computeIfAbsent(List.of(parent, radio.attr("name")), absent -> new ArrayList<>())
                        .add(radio);
            }
        }
        groups.values().forEach(group -> {
            Set<String> ids = group.stream().map(Element::id).collect(Collectors.toSet());
            List<Element> labels = Objects.requireNonNull(group.get(0).parent()).getElementsByTag("label").stream()
                    .filter(label -> ids.contains(label.attr("for")))
                    .toList();
            List<Element> following = labels.stream()
                    .map(Element::nextElementSibling)
                    .filter(next -> next != null && Tags.isBlock(next))
                    .toList();
            if (!labels.isEmpty()) {
                name(
                        labels,
                        following.size() == labels.size()
                                ? following
                                : panelsAfter(labels.get(labels.size() - 1), labels.size(), Tags::isBlock));
            }
        });
    }

    /** Returns panels that nothing ties to their tabs but their order and their number. They follow, perhaps in one wrapper. */
    private static List<Element> panelsAfter(Element tabs, int count, Predicate<Element> isPanel) {
        Element last = tabs;
        for (int level = 0; level < 2 && last.nextElementSibling() == null && last.parent() != null; level++) {
            last = last.parent();
        }
        List<Element> siblings = Stream.iterate(
                        last.nextElementSibling(), Objects::nonNull, Element::nextElementSibling)
                .limit(MOST_TABS)
                .toList();
        return Stream.of(
                        siblings,
                        siblings.isEmpty() ? siblings : siblings.get(0).children())
                .map(elements -> elements.stream().filter(isPanel).toList())
                .filter(panels -> panels.size() == count)
                .findFirst()
                .orElse(List.of());
    }

    /** Tabs that share one panel only filter it, and are left as they are. */
    private static void name(List<Element> tabs, List<Element> panels) {
        for (int i = 0; tabs.size() > 1 && tabs.size() == panels.size() && i < tabs.size(); i++) {
            Element panel = panels.get(i);
            String name = tabs.get(i).text();
            Element first = panel.firstElementChild();
            Visibility.show(panel);
            if (!name.isEmpty()
                    && (panel.hasText() || panel.selectFirst("img") != null)
                    && (first == null || !first.text().equals(name))) {
                panel.prependElement("p")
                        .attr(Tags.CAPTION, "")
                        .appendElement("b")
                        .text(name);
            }
            tabs.get(i).remove();
        }
    }

    private static boolean isPanel(Element element) {
        return element.attr("role").equals("tabpanel");
    }
}
