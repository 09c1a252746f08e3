package dev.bloomcrawl.extract;

import dev.bloomcrawl.parse.HtmlPage;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/** Writes running text, as Markdown or plain. White space is collapsed, and a line feed stands for a line break. */
final class InlineWriter {
    private static final Pattern STARTS_BLOCK =
            Pattern.compile("(?m)^(\\d{1,9}(?=[.)](?: |$))|(?=#|[-+](?: |$)|[-=][-= ]*+$|[>|:]))");
    private static final Pattern UNSAFE_IN_URL = Pattern.compile("[\\x00-\\x20()<>\\\\`\"|]");
    private static final Pattern OTHER_LINK = Pattern.compile("(?i)(mailto|tel|ftp):.*");
    private static final Set<String> PERMALINK_SIGNS = Set.of("#", "¶", "§");

    private final HtmlPage page;
    private final Predicate<Element> leftOut;
    private final boolean markdown;
    private final Set<String> openMarks = new HashSet<>();
    private final CharBudget budget;
    private StringBuilder out = new StringBuilder();

    InlineWriter(HtmlPage page, Predicate<Element> leftOut, boolean markdown, CharBudget budget) {
        this.page = page;
        this.leftOut = leftOut;
        this.markdown = markdown;
        this.budget = budget;
    }

    /** Returns what was added since the last call, as a paragraph. */
    String takeParagraph() {
        String text = take();
        return markdown ? STARTS_BLOCK.matcher(text).replaceAll("$1\\\\").replace("\n", "  \n") : text;
    }

    /** Returns an element's content on one line. */
    String lineOf(Element element) {
        addChildren(element);
        return take().replace('\n', ' ');
    }

    /** Returns a defined term as a paragraph, in bold, as Markdown has no list of definitions. */
    String termOf(Element element) {
        mark(element, "**", text -> "**" + text + "**");
        return takeParagraph();
    }

    void add(Node node) {
        if (node instanceof TextNode text) {
            addText(text.getWholeText(), markdown && !openMarks.contains("`"));
        } else if (node instanceof Element element && !leftOut.test(element) && !budget.isSpent()) {
            addElement(element);
        }
    }

    private void addElement(Element element) {
        switch (element.normalName()) {
            case "br" -> {
                if (openMarks.isEmpty()) {
                    trimEnd();
                    out.append('\n');
                } else {
                    space();
                }
            }
            case "b", "strong" -> mark(element, "**", text -> "**" + text + "**");
            case "i", "em" -> mark(element, "*", text -> "*" + text + "*");
            case "s", "del", "strike" -> mark(element, "~~", text -> "~~" + text + "~~");
            case "code", "tt", "kbd", "samp", "pre" -> addCode(element);
            case "a" -> addLink(element);
            case "img" -> addImage(element, "src");
            case "object" -> {
                if (element.attr("type").startsWith("image/")) {
                    addImage(element, "data");
                }
                addChildren(element);
            }
            default -> {
                boolean apart = BlockWriter.isBlock(element);
                if (apart) {
                    space();
                }
                addChildren(element);
                if (apart) {
                    space();
                }
            }
        }
    }

    /** Markdown has no link inside code, so code that holds links is written in pieces. */
    private void addCode(Element code) {
        if (!markdown
                || openMarks.contains("`")
                || code.stream().noneMatch(inner -> inner.nameIs("a") && inner.hasAttr("href"))) {
            mark(code, "`", InlineWriter::codeSpan);
        } else {
            addChildren(code);
        }
    }

    private void addLink(Element link) {
        String href = link.attr("href").strip();
        if (href.startsWith("#") && link.childrenSize() == 0 && PERMALINK_SIGNS.contains(link.text())) {
            return;
        }
        String target = markdown && link.hasAttr("href") ? target(href) : null;
        if (target == null) {
            addChildren(link);
            return;
        }
        if (out.length() > 0 && out.charAt(out.length() - 1) == '!') {
            out.insert(out.length() - 1, '\\');
        }
        mark(link, "[", text -> "[" + text + "](" + target + ")");
    }

    private void addImage(Element image, String source) {
        String target = markdown && !image.attr(source).isBlank() && !openMarks.contains("`")
                ? target(image.attr(source))
                : null;
        if (target != null) {
            out.append("![");
            addText(image.attr("alt"), true);
            out.append("](").append(target).append(')');
        }
    }

    private @Nullable String target(String reference) {
        String url = OTHER_LINK.matcher(reference).matches() ? reference : page.absolute(reference);
        budget.spend(url == null ? 0 : url.length());
        return url == null
                ? null
                : UNSAFE_IN_URL
                        .matcher(url)
                        .replaceAll(unsafe ->
                                "%%%02X".formatted((int) unsafe.group().charAt(0)));
    }

    /** Marks must touch their text, so white space at its ends goes outside them. */
    private void mark(Element element, String mark, UnaryOperator<String> wrap) {
        if (!markdown || openMarks.contains("`") || !openMarks.add(mark)) {
            addChildren(element);
            return;
        }
        StringBuilder before = out;
        // A first character keeps a leading space from being dropped.
        out = new StringBuilder(".");
        addChildren(element);
        String inner = out.substring(1);
        out = before;
        openMarks.remove(mark);
        if (inner.startsWith(" ")) {
            space();
        }
        if (!inner.isBlank()) {
            String marked = wrap.apply(inner.strip());
            if (mark.equals("`") && !inner.contains("`") && endsInSimpleCode()) {
                // Two spans that touch would read as one with backticks in it.
                out.setLength(out.length() - 1);
                marked = marked.substring(1);
            } else if (mark.equals("`") && out.length() > 0 && out.charAt(out.length() - 1) == '`') {
                space();
            }
            out.append(marked);
        }
        if (inner.endsWith(" ")) {
            space();
        }
    }

    private boolean endsInSimpleCode() {
        int last = out.length() - 1;
        return last > 0 && out.charAt(last) == '`' && "`\\".indexOf(out.charAt(last - 1)) < 0;
    }

    private void addChildren(Element element) {
        for (Node child = element.firstChild(); child != null; child = child.nextSibling()) {
            add(child);
        }
    }

    private void addText(String text, boolean escaped) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c <= ' ' || Character.isSpaceChar(c) || Character.isISOControl(c)) {
                space();
            } else if (c != '\u200b' && c != '\u00ad') {
                out.append(escaped && isMarkup(text, i) ? "\\" : "").append(c);
            }
        }
    }

    private static boolean isMarkup(String text, int index) {
        char next = index + 1 < text.length() ? text.charAt(index + 1) : '#';
        return switch (text.charAt(index)) {
            case '\\', '`', '*', '[', ']', '<', '~' -> true;
            case '_' ->
                index == 0 || !Character.isLetterOrDigit(text.charAt(index - 1)) || !Character.isLetterOrDigit(next);
            case '&' -> next == '#' || Character.isLetter(next);
            default -> false;
        };
    }

    private static String codeSpan(String text) {
        String ticks = "`".repeat(longestRunOfTicks(text) + 1);
        return ticks.length() == 1 ? ticks + text + ticks : ticks + " " + text + " " + ticks;
    }

    static int longestRunOfTicks(String text) {
        int longest = 0;
        for (int i = 0, run = 0; i < text.length(); i++) {
            run = text.charAt(i) == '`' ? run + 1 : 0;
            longest = Math.max(longest, run);
        }
        return longest;
    }

    private void space() {
        if (out.length() > 0 && out.charAt(out.length() - 1) > ' ') {
            out.append(' ');
        }
    }

    private void trimEnd() {
        if (out.length() > 0 && out.charAt(out.length() - 1) == ' ') {
            out.setLength(out.length() - 1);
        }
    }

    private String take() {
        String text = out.toString().strip();
        out.setLength(0);
        return text;
    }
}
