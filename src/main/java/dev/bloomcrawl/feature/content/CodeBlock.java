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
                boolean isLine = Tags.isBlock(element) && !element.nameIs("td");
                int before = code.length();
                append(element, code);
                boolean ended = (code.length() > before && code.charAt(code.length() - 1) == '\n')
                        || (node.nextSibling() instanceof TextNode next
                                && next.getWholeText().startsWith("\n"));
                code.append(isLine && !ended ? "\n" : "");
            }
        }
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
        Element element = Objects.requireNonNullElse(pre.firstElementChild(), pre);
        for (int level = 0; element != null && level < 4; level++, element = element.parent()) {
            String given = element.hasAttr("data-lang") ? element.attr("data-lang") : element.attr("data-language");
            Matcher named = LANGUAGE.matcher(given.isEmpty() ? element.className() : "lang-" + given);
            if (named.find()) {
                return NO_LANGUAGE.contains(named.group(1)) ? "" : named.group(1);
            }
        }
        return "";
    }
}
