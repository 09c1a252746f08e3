package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.system.CharBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** Writes a page's main content as CommonMark with GitHub's tables, or as plain text with the same paragraphs. */
final class BlockWriter {
    private static final int DEEPEST_INDENT = 40;

    /** The id that leads to each heading that is in no list or quotation, in order. It is empty where there is none. */
    final List<String> anchors = new ArrayList<>();

    private final boolean markdown;
    private final InlineWriter inline;
    private final CharBudget budget;
    private final Set<Element> wrappers;
    private final StringBuilder out = new StringBuilder();

    /** What starts each line, and what starts the next one, which may hold a list's marker. */
    private String indent = "";

    private String nextStart = "";
    private String lastIndent = "";

    /** The next block follows the last without a blank line. */
    private boolean tight;

    /** Where the output stood after the last list, and whether that list had the usual markers. */
    private int listEnd = -1;

    private boolean usualMarkers;

    /** The last block is running text, and not a table or anything else that a list's marker could become part of. */
    private boolean endsInParagraph;

    BlockWriter(InlineWriter inline, boolean markdown, Set<Element> wrappers, CharBudget budget) {
        this.inline = inline;
        this.markdown = markdown;
        this.wrappers = wrappers;
        this.budget = budget;
    }

    String write(List<Element> roots) {
        roots.forEach(this::addBlock);
        return out.toString();
    }

    private void addChildren(Element parent) {
        for (Node node = parent.firstChild(); node != null && !budget.isSpent(); node = node.nextSibling()) {
            add(node);
        }
    }

    private void add(Node node) {
        // A link keeps its target, at the cost of the blocks inside it.
        if (node instanceof Element element
                && (Tags.isBlock(element)
                        || CodeBlock.isStyledAsOne(element)
                        || (!wrappers.isEmpty()
                                && wrappers.contains(element)
                                && !(markdown && element.nameIs("a") && element.hasAttr("href"))))) {
            addBlock(element);
        } else {
            inline.add(node);
        }
    }

    private void addBlock(Element element) {
        emit(inline.takeParagraph());
        switch (element.normalName()) {
            case "h1", "h2", "h3", "h4", "h5", "h6" -> addHeading(element);
            case "ul", "ol", "menu" -> addList(element);
            case "blockquote" -> addIndented(element, "> ", "> ");
            case "dt" -> emit(inline.termOf(element));
            case "pre", "code" -> addCode(CodeBlock.of(element));
            case "table" -> addTable(element);
            case "td" -> {
                if (!CodeBlock.isGutter(element)) {
                    addChildren(element);
                }
            }
            case "hr" -> emit(markdown ? "***" : "");
            default -> {
                if (markdown && Admonitions.isOne(element)) {
                    indented("> ", "> ", () -> {
                        emit(Admonitions.kindOf(element));
                        addChildren(element);
                    });
                } else {
                    addChildren(element);
                }
            }
        }
        emit(inline.takeParagraph());
    }

    private void addHeading(Element heading) {
        String text = inline.lineOf(heading);
        if (!markdown || text.isEmpty()) {
            emit(text);
            return;
        }
        if (nextStart.isEmpty() && !budget.isSpent()) {
            anchors.add(anchorOf(heading));
        }
        // A heading's last hashes would be taken for decoration.
        emit("#".repeat(heading.normalName().charAt(1) - '0') + " "
                + (text.endsWith("#") ? text.substring(0, text.length() - 1) + "\\#" : text));
    }

    /** Manuals put it on the heading, on something inside it, or on the section that the heading opens. */
    private static String anchorOf(Element heading) {
        for (Element inner : heading) {
            String id = inner.nameIs("a") && inner.id().isEmpty() ? inner.attr("name") : inner.id();
            if (!id.isEmpty()) {
                return id;
            }
        }
        for (Element at = heading; at != null && !at.nameIs("body"); at = at.parent()) {
            Element before = at.previousElementSibling();
            if (!at.id().isEmpty()) {
                return at.id();
            }
            if (before != null && before.hasText()) {
                break;
            }
            if (before != null && !(before.id() + before.attr("name")).isEmpty()) {
                return before.id().isEmpty() ? before.attr("name") : before.id();
            }
        }
        return "";
    }

    private void addList(Element list) {
        boolean ordered = list.nameIs("ol");
        long number = ordered && list.attr("start").matches("\\d{1,8}") ? Long.parseLong(list.attr("start")) : 1;
        // CommonMark would join two lists that touch, unless their markers differ.
        boolean usual = out.length() != listEnd || !usualMarkers;
        // Only a list that starts at one can interrupt a paragraph.
        Element parent = list.parent();
        boolean follows = parent != null
                && (parent.nameIs("li") || parent.nameIs("ul") || parent.nameIs("ol"))
                && number == 1
                && endsInParagraph;
        String padding = "";
        int start = out.length();
        for (Node node = list.firstChild(); node != null; node = node.nextSibling()) {
            if (node instanceof Element item && item.nameIs("li")) {
                emit(inline.takeParagraph());
                String marker = ordered ? number + (usual ? ". " : ") ") : usual ? "- " : "+ ";
                int before = out.length();
                tight |= follows;
                addIndented(item, marker, " ".repeat(marker.length()));
                if (out.length() > before) {
                    follows = true;
                    number++;
                    padding = " ".repeat(marker.length());
                }
            } else if (node instanceof Element inner && (inner.nameIs("ul") || inner.nameIs("ol"))) {
                emit(inline.takeParagraph());
                // A list straight inside a list belongs to the item before it.
                indented(padding, padding, () -> addBlock(inner));
            } else {
                add(node);
            }
        }
        tight = false;
        if (out.length() > start) {
            listEnd = out.length();
            usualMarkers = usual;
        }
    }

    private void addIndented(Element element, String first, String rest) {
        indented(first, rest, () -> addChildren(element));
    }

    private void indented(String first, String rest, Runnable content) {
        String indentBefore = indent;
        String startBefore = nextStart;
        int length = out.length();
        if (markdown && indent.length() < DEEPEST_INDENT) {
            nextStart += first;
            indent += rest;
        }
        content.run();
        emit(inline.takeParagraph());
        indent = indentBefore;
        nextStart = out.length() > length ? indent : startBefore;
        // The next quotation is another one, so the blank line before it must end this one.
        lastIndent = lastIndent.length() > indent.length() ? indent : lastIndent;
    }

    private void addCode(CodeBlock block) {
        emit(markdown && !block.code().isEmpty() ? block.fenced() : block.code());
    }

    private void addTable(Element table) {
        TableGrid data = TableGrid.of(table);
        if (data == null) {
            addChildren(table);
            return;
        }
        table.children().stream().filter(child -> child.nameIs("caption")).forEach(this::addBlock);
        emit(data.write(inline, markdown));
    }

    private void emit(String block) {
        if (block.isEmpty() || budget.isSpent()) {
            return;
        }
        int before = out.length();
        if (before > 0 && !tight) {
            String shared = lastIndent.length() < indent.length() ? lastIndent : indent;
            out.append('\n').append(indent.startsWith(shared) ? shared.stripTrailing() : "");
        }
        for (int start = 0, end; start <= block.length(); start = end + 1) {
            end = block.indexOf('\n', start);
            end = end < 0 ? block.length() : end;
            out.append(out.length() > 0 ? "\n" : "")
                    .append(end == start ? nextStart.stripTrailing() : nextStart)
                    .append(block.substring(start, end));
            nextStart = indent;
        }
        lastIndent = indent;
        tight = false;
        endsInParagraph = !block.startsWith("|");
        budget.spend(out.length() - before);
    }
}
