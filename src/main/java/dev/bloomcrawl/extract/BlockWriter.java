package dev.bloomcrawl.extract;

import dev.bloomcrawl.parse.HtmlPage;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** Writes a page's main content as CommonMark with GitHub's tables, or as plain text with the same paragraphs. */
final class BlockWriter {
    private static final Set<String> NAMES = Set.of(
            ("html body main article section nav aside header footer div p address blockquote center details summary"
                            + " dialog dl dt dd fieldset legend figure figcaption form h1 h2 h3 h4 h5 h6 hgroup hr ul ol menu li pre table caption thead tbody tfoot tr td th")
                    .split(" ", -1));
    private static final Pattern LANGUAGE = Pattern.compile("(?:^|\\s)(?:language|lang)-([\\w+#-]{1,30})");
    private static final int DEEPEST_INDENT = 40;

    private final Predicate<Element> leftOut;
    private final boolean markdown;
    private final InlineWriter inline;
    private final CharBudget budget;
    private final Set<Element> holdingBlocks = new HashSet<>();
    private final StringBuilder out = new StringBuilder();

    /** What starts each line, and what starts the next one, which may hold a list's marker. */
    private String indent = "";

    private String nextStart = "";
    private String lastIndent = "";
    private boolean tight;

    private BlockWriter(HtmlPage page, MainContent content, boolean markdown, CharBudget budget) {
        this.leftOut = content.leftOut();
        this.markdown = markdown;
        this.budget = budget;
        this.inline = new InlineWriter(page, leftOut, markdown, budget);
    }

    static String write(HtmlPage page, MainContent content, boolean markdown, CharBudget budget) {
        BlockWriter blocks = new BlockWriter(page, content, markdown, budget);
        for (Element root : content.roots()) {
            root.stream().filter(BlockWriter::isBlock).forEach(blocks::markAncestors);
            blocks.addBlock(root);
        }
        return blocks.out.toString();
    }

    static boolean isBlock(Element element) {
        return NAMES.contains(element.normalName());
    }

    private void markAncestors(Element block) {
        Element above = block.parent();
        while (above != null && holdingBlocks.add(above)) {
            above = above.parent();
        }
    }

    private void addChildren(Element parent) {
        for (Node node = parent.firstChild(); node != null && !budget.isSpent(); node = node.nextSibling()) {
            // A link keeps its target, at the cost of the blocks inside it.
            if (node instanceof Element element
                    && (isBlock(element)
                            || (holdingBlocks.contains(element)
                                    && !(element.nameIs("a") && element.hasAttr("href"))))) {
                if (!leftOut.test(element)) {
                    addBlock(element);
                }
            } else {
                inline.add(node);
            }
        }
    }

    private void addBlock(Element element) {
        emit(inline.takeParagraph());
        String name = element.normalName();
        switch (name) {
            case "h1", "h2", "h3", "h4", "h5", "h6" -> {
                String text = inline.lineOf(element);
                emit(markdown && !text.isEmpty() ? "#".repeat(name.charAt(1) - '0') + " " + text : text);
            }
            case "ul", "ol", "menu" -> addList(element);
            case "blockquote" -> addIndented(element, "> ", "> ");
            case "dt" -> emit(inline.termOf(element));
            case "pre" -> addCode(element);
            case "table" -> addTable(element);
            case "hr" -> emit(markdown ? "***" : "");
            default -> addChildren(element);
        }
        emit(inline.takeParagraph());
    }

    private void addList(Element list) {
        long number = list.attr("start").matches("\\d{1,8}") ? Long.parseLong(list.attr("start")) : 1;
        Element parent = list.parent();
        boolean follows = parent != null && parent.nameIs("li") && number == 1;
        for (Node node = list.firstChild(); node != null; node = node.nextSibling()) {
            if (!(node instanceof Element item)) {
                inline.add(node);
            } else if (!leftOut.test(item)) {
                emit(inline.takeParagraph());
                String marker = !item.nameIs("li") ? "" : list.nameIs("ol") ? number++ + ". " : "- ";
                int before = out.length();
                tight |= follows;
                addIndented(item, marker, " ".repeat(marker.length()));
                follows |= out.length() > before;
            }
        }
        tight = false;
    }

    private void addIndented(Element element, String first, String rest) {
        String indentBefore = indent;
        String startBefore = nextStart;
        int length = out.length();
        if (markdown && indent.length() < DEEPEST_INDENT) {
            nextStart += first;
            indent += rest;
        }
        if (first.isEmpty()) {
            addBlock(element);
        } else {
            addChildren(element);
        }
        emit(inline.takeParagraph());
        indent = indentBefore;
        nextStart = out.length() > length ? indent : startBefore;
    }

    private void addCode(Element pre) {
        String code = pre.wholeText()
                .replace("\r\n", "\n")
                .replaceAll("[\\p{Cc}&&[^\\n\\t]]", " ")
                .stripTrailing()
                .replaceFirst("^\\n+", "");
        Element inner = pre.firstElementChild();
        Matcher language = LANGUAGE.matcher(pre.className() + " " + (inner == null ? "" : inner.className()));
        String fence = "`".repeat(Math.max(3, InlineWriter.longestRunOfTicks(code) + 1));
        emit(
                markdown && !code.isEmpty()
                        ? fence + (language.find() ? language.group(1) : "") + "\n" + code + "\n" + fence
                        : code);
    }

    private void addTable(Element table) {
        TableGrid data = TableGrid.of(table, leftOut);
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
        block.lines().forEach(line -> {
            out.append(out.length() > 0 ? "\n" : "")
                    .append(line.isEmpty() ? nextStart.stripTrailing() : nextStart)
                    .append(line);
            nextStart = indent;
        });
        lastIndent = indent;
        tight = false;
        budget.spend(out.length() - before);
    }
}
