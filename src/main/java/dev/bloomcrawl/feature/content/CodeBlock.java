package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.text.MarkdownText;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;

/** A block of code: its lines without their numbers, and its language if the page names one. */
record CodeBlock(String code, String language) {
    private static final Set<String> GUTTERS = Set.of(
            "gutter",
            "lineno",
            "linenos",
            "linenodiv",
            "line-number",
            "line-numbers-rows",
            "linenumber",
            "ln",
            "lnt",
            "rouge-gutter",
            "hljs-ln-numbers");
    private static final Pattern LANGUAGE = Pattern.compile(
            "(?:^|\\s)(?:language-|lang-|highlight-(?:source-)?|brush:\\s?|sourceCode\\s)([\\w+#-]{1,30})");
    private static final Set<String> LINES = Set.of("line", "code-line");
    /** The source of a diagram, which a script draws, has only its language for a class. */
    private static final Set<String> DIAGRAMS = Set.of("mermaid", "plantuml", "graphviz");

    private static final Set<String> TABLE_PARTS = Set.of("td", "tr", "tbody", "table");
    private static final Set<String> NO_LANGUAGE = Set.of("default", "none", "text", "plaintext", "plain");

    static CodeBlock of(Element pre) {
        StringBuilder code = new StringBuilder();
        append(pre, code);
        String text = code.toString().stripTrailing();
        int start = 0;
        while (text.startsWith("\n", start)) {
            start++;
        }
        return new CodeBlock(text.substring(start), languageOf(pre));
    }

    /** Returns whether an element that is not {@code pre} is shown as lines of code all the same. */
    static boolean isStyledAsOne(Element element) {
        return element.nameIs("code")
                && Tags.style(element, "white-space").startsWith("pre")
                && element.wholeText().strip().contains("\n");
    }

    /** Removes what a highlighter puts beside a block of code: the name of its language, and its line numbers. */
    static void removeLabels(Element pre) {
        Element parent = pre.parent();
        if (parent == null || parent.childrenSize() == 1 || parent.childrenSize() > 5) {
            return;
        }
        String language = languageOf(pre);
        for (Element beside : pre.siblingElements()) {
            boolean isLanguage = !Tags.isHeading(beside)
                    && !beside.nameIs("p")
                    && !beside.nameIs("pre")
                    && beside.childNodeSize() < 4
                    && (beside.text().equalsIgnoreCase(language)
                            ? !language.isEmpty()
                            : Tags.hasClassWord(beside, "lang") && beside.text().length() < 15);
            boolean isNumbers = Tags.hasClassWord(beside, "line-numbers", "linenos", "gutter")
                    && beside.text().matches("[\\d ]+");
            if (isLanguage || isNumbers) {
                beside.remove();
            }
        }
    }

    /** Returns whether a table's cell holds only the line numbers of the code in the next cell. */
    static boolean isGutter(Element cell) {
        Element next = cell.nextElementSibling();
        return next != null
                && next.selectFirst("pre") != null
                && cell.wholeText().chars().allMatch(c -> c <= ' ' || Character.isDigit(c))
                && cell.hasText();
    }

    String fenced() {
        String fence = "`".repeat(Math.max(3, MarkdownText.longestRunOfTicks(code) + 1));
        return fence + language + "\n" + code + "\n" + fence;
    }

    private static void append(Element parent, StringBuilder code) {
        for (Node node = parent.firstChild(); node != null; node = node.nextSibling()) {
            if (node instanceof TextNode text) {
                appendText(text.getWholeText(), code);
            } else if (node.nameIs("br")) {
                code.append('\n');
            } else if (node instanceof Element element && !Tags.hasClassIn(element, GUTTERS)) {
                // Two lines of a highlighter that touch are apart only by its style sheet.
                boolean isLine = (Tags.isBlock(element) && !element.nameIs("td"))
                        || (isLineSpan(element)
                                && node.nextSibling() instanceof Element following
                                && isLineSpan(following));
                int before = code.length();
                append(element, code);
                char mark = before == 0 || code.charAt(before - 1) == '\n' ? diffMarkOf(element) : 0;
                if (mark != 0 && (code.length() == before || code.charAt(before) != mark)) {
                    code.insert(before, mark);
                }
                boolean ended = (code.length() > before && code.charAt(code.length() - 1) == '\n')
                        || (node.nextSibling() instanceof TextNode next
                                && next.getWholeText().startsWith("\n"));
                code.append(isLine && !ended ? "\n" : "");
            }
        }
    }

    private static boolean isLineSpan(Element element) {
        return Tags.hasClassIn(element, LINES);
    }

    /** Returns the mark that a style sheet draws before an added or a removed line, or zero. */
    private static char diffMarkOf(Element line) {
        if (line.attributesSize() == 0 || !Tags.hasClassWord(line, "diff", "line", "code")) {
            return 0;
        }
        return Tags.hasClassWord(line, "add", "added", "addition", "ins", "inserted")
                ? '+'
                : Tags.hasClassWord(line, "remove", "removed", "del", "deleted", "deletion") ? '-' : 0;
    }

    private static void appendText(String text, StringBuilder code) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != '\r') {
                code.append(c == '\u00a0' || (Character.isISOControl(c) && c != '\n' && c != '\t') ? ' ' : c);
            }
        }
    }

    /** Highlighters name it on the code inside, on the block, or on a wrapper of that. */
    private static String languageOf(Element pre) {
        if (DIAGRAMS.contains(pre.className())) {
            return pre.className();
        }
        Element element = Objects.requireNonNullElse(pre.firstElementChild(), pre);
        // Around a table that only holds the line numbers, they count as no level.
        for (int level = 0;
                element != null && level < 4;
                level += TABLE_PARTS.contains(element.normalName()) ? 0 : 1, element = element.parent()) {
            String given = element.hasAttr("data-lang") ? element.attr("data-lang") : element.attr("data-language");
            Matcher named = LANGUAGE.matcher(given.isEmpty() ? element.className() : "lang-" + given);
            if (named.find()) {
                return NO_LANGUAGE.contains(named.group(1)) ? "" : named.group(1);
            }
        }
        return "";
    }
}
