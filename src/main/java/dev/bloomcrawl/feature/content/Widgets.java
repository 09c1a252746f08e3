package dev.bloomcrawl.feature.content;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a page's widgets as the plain elements that mean the same, by their roles and labels, as a screen reader takes them.
 * All later steps then need to know only HTML's own tags.
 */
final class Widgets {
    private final Document document;
    private final List<Element> shadowRoots = new ArrayList<>();
    private final List<Element> withRoles = new ArrayList<>();
    private final List<Element> controls = new ArrayList<>();
    private final List<Element> radios = new ArrayList<>();
    private final List<Element> tables = new ArrayList<>();
    private final List<Element> code = new ArrayList<>();
    private final List<Element> icons = new ArrayList<>();
    private final BlockStyles styles = new BlockStyles();
    private @Nullable Map<String, Element> byId;

    private Widgets(Document document) {
        this.document = document;
        document.forEach(this::note);
    }

    static void rewrite(Document document) {
        Widgets found = new Widgets(document);
        // The innermost first, so that each host is whole when its own slots are filled.
        Collections.reverse(found.shadowRoots);
        found.shadowRoots.forEach(Widgets::flatten);
        found.withRoles.forEach(Widgets::renameByRole);
        found.withRoles.forEach(Widgets::joinRow);
        Tabs tabs = new Tabs(found::withId);
        tabs.nameByControls(found.controls, found.withRoles);
        tabs.nameByRadios(found.radios);
        found.controls.forEach(found::reveal);
        found.tables.forEach(CodeTables::rewrite);
        found.code.forEach(CodeBlock::removeLabels);
        found.icons.forEach(Widgets::spellOut);
        found.styles.apply();
    }

    private void note(Element element) {
        switch (element.normalName()) {
            case "template" ->
                addIf(element.hasAttr("shadowrootmode") || element.hasAttr("shadowroot"), shadowRoots, element);
            case "input" -> addIf(element.attr("type").equalsIgnoreCase("radio"), radios, element);
            case "table" -> tables.add(element);
            case "pre" -> code.add(element);
            case "style" -> styles.readSheet(element.data());
            case "svg" -> icons.add(element);
            case "span" -> styles.note(element);
            default -> {}
        }
        if (element.attributesSize() > 0) {
            String role = Tags.attribute(element, "role");
            addIf(!role.isEmpty(), withRoles, element);
            addIf(
                    !element.nameIs("svg")
                            && (role.equals("img")
                                    || (element.childNodeSize() == 0
                                            && element.attributes().hasKey("aria-label"))),
                    icons,
                    element);
            addIf(
                    role.equals("tab")
                            || ((element.nameIs("a") || element.nameIs("button") || role.equals("button"))
                                    && !Tabs.targetOf(element).isEmpty()),
                    controls,
                    element);
        }
    }

    private static void addIf(boolean wanted, List<Element> list, Element element) {
        if (wanted) {
            list.add(element);
        }
    }

    private @Nullable Element withId(String id) {
        if (byId == null) {
            Map<String, Element> all = new HashMap<>();
            document.forEach(element -> all.putIfAbsent(element.id(), element));
            byId = all;
        }
        return id.isEmpty() ? null : byId.get(id);
    }

    /** A shadow root is shown in place of its host's children, which appear only in its slots. */
    private static void flatten(Element root) {
        Element host = root.parent();
        if (host == null) {
            return;
        }
        Map<String, List<Node>> bySlot = host.childNodes().stream()
                .filter(node -> !node.equals(root))
                .collect(Collectors.groupingBy(node -> node instanceof Element child ? child.attr("slot") : ""));
        for (Element slot : root.getElementsByTag("slot")) {
            List<Node> given = bySlot.remove(slot.attr("name"));
            if (given != null && given.stream().anyMatch(node -> !(node instanceof TextNode text) || !text.isBlank())) {
                slot.empty().appendChildren(given);
            }
        }
        List<Node> shown = List.copyOf(root.childNodes());
        host.empty().appendChildren(shown);
    }

    private static void renameByRole(Element element) {
        String tag = switch (element.attr("role")) {
            case "table", "grid", "treegrid" -> "table";
            case "rowgroup" -> "tbody";
            case "row" -> "tr";
            case "cell", "gridcell" -> "td";
            case "columnheader", "rowheader" -> "th";
            case "heading" -> "h" + (element.attr("aria-level").matches("[1-6]") ? element.attr("aria-level") : "2");
            case "list" -> "ul";
            case "listitem" -> "li";
            case "paragraph" -> "p";
            case "blockquote" -> "blockquote";
            default -> null;
        };
        if (tag != null
                && (element.nameIs("div")
                        || element.nameIs("span")
                        || element.normalName().contains("-"))) {
            element.tagName(tag);
        }
    }

    /** A cell by role may lie in wrappers, where a table's lies straight in its row. */
    private static void joinRow(Element cell) {
        if (cell.nameIs("td") || cell.nameIs("th")) {
            for (int level = 0; level < 3; level++) {
                Element wrapper = cell.parent();
                if (wrapper != null && !wrapper.nameIs("tr") && wrapper.closest("tr") != null) {
                    wrapper.unwrap();
                }
            }
        }
    }

    /** What a labelled control in the content opens is content, as the answer to a question is. A menu or a dialog is not. */
    private void reveal(Element control) {
        if (control.parent() == null
                || control.hasAttr("aria-haspopup")
                || (control.nameIs("a") && !control.hasAttr("aria-expanded"))) {
            return;
        }
        Element panel = withId(Tabs.targetOf(control));
        if (panel != null
                && control.hasText()
                && !panel.attr("role").matches("menu|listbox|(alert)?dialog|tooltip")
                && control.closest("nav, header, footer, dialog") == null
                && !control.attr("data-bs-toggle").matches("modal|dropdown|offcanvas")) {
            Visibility.show(panel);
            if (control.nameIs("button") && control.text().endsWith("?")) {
                control.tagName("span");
            }
        }
    }

    /** An icon that is all there is in its cell stands for its name, such as "Included". */
    private static void spellOut(Element icon) {
        Element title = icon.nameIs("svg") ? icon.selectFirst("> title") : null;
        String name = icon.hasAttr("aria-label") || title == null ? icon.attr("aria-label") : title.text();
        if (!name.isBlank()
                && !icon.nameIs("input")
                && !icon.nameIs("img")
                && !icon.attr("aria-hidden").equals("true")
                && Tags.isAloneInCell(icon)) {
            icon.replaceWith(new TextNode(name));
        }
    }
}
