package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.base.text.MarkdownText;
import dev.bloomcrawl.pipeline.parse.Assets;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/** Writes running text, as Markdown or plain. White space is collapsed, and a line feed stands for a line break. */
final class InlineWriter {

    private static final Pattern OTHER_LINK = Pattern.compile("(?i)(mailto|tel|ftp):.*");
    private static final Set<String> PERMALINK_SIGNS = Set.of("#", "¶", "§", "🔗");

    private final HtmlPage page;
    private final boolean markdown;
    private final boolean withTargets;
    private final CharBudget budget;
    private final Set<Emphasis> open = EnumSet.noneOf(Emphasis.class);
    private final StringBuilder out = new StringBuilder();
    private boolean emphasised;
    private boolean inLink;
    private boolean inCode;

    /** Where the last code span starts and ends in the output, and its text. */
    private int codeStart;

    private int codeEnd = -1;
    private String lastCode = "";

    InlineWriter(HtmlPage page, boolean markdown, boolean withTargets, CharBudget budget) {
        this.page = page;
        this.markdown = markdown;
        this.withTargets = markdown && withTargets;
        this.budget = budget;
    }

    /** Returns what was added since the last call, as a paragraph. */
    String takeParagraph() {
        String text = take();
        return markdown && !text.isEmpty() ? MarkdownText.asParagraph(text) : text;
    }

    /** Returns an element's content on one line. */
    String lineOf(Element element) {
        addChildren(element);
        return take().replace('\n', ' ');
    }

    /** Returns a defined term as a paragraph, in bold, as Markdown has no list of definitions. */
    String termOf(Element element) {
        emphasise(element, Emphasis.BOLD);
        return takeParagraph();
    }

    void add(Node node) {
        if (node instanceof TextNode text) {
            addText(text.getWholeText(), markdown && !inCode);
        } else if (node instanceof Element element && !budget.isSpent()) {
            addElement(element);
        }
    }

    private void addElement(Element element) {
        switch (element.normalName()) {
            case "br" -> addBreak();
            case "b", "strong" -> emphasise(element, Emphasis.BOLD);
            case "i", "em" -> emphasise(element, Emphasis.ITALIC);
            case "s", "del", "strike" -> emphasise(element, Emphasis.STRUCK);
            case "code", "tt", "kbd", "samp", "pre" -> addCode(element);
            case "sup", "sub" -> addScript(element);
            case "math", "script" -> addFormula(element);
            case "a" -> addLink(element);
            case "input" -> addTick(element);
            case "rt" ->
                wrap(element, reading -> out.append('(').append(reading).append(')'));
            case "img" -> addImage(element, Assets.imageSource(element));
            case "object" -> {
                addImage(element, element.attr("type").startsWith("image/") ? element.attr("data") : "");
                addChildren(element);
            }
            default -> {
                boolean apart = Tags.isBlock(element) || element.nameIs("button");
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

    /** A box that only shows a state, in a list of tasks or in a table. */
    private void addTick(Element input) {
        if (input.attr("type").equalsIgnoreCase("checkbox")
                && (input.hasAttr("disabled") || input.hasAttr("readonly") || Tags.hasClassWord(input, "task"))) {
            out.append(input.hasAttr("checked") ? "[x] " : "[ ] ");
        }
    }

    private void addBreak() {
        if (!open.isEmpty() || inLink || inCode) {
            space();
            return;
        }
        trimSpace();
        if (!endsWith('\n') || !markdown) {
            out.append('\n');
        }
    }

    /** Markdown has no link inside code, so code that holds links is written as those links. */
    private void addCode(Element code) {
        if (!markdown || inCode || (withTargets && holdsLink(code))) {
            addChildren(code);
            return;
        }
        inCode = true;
        wrap(code, text -> {
            // Two spans that touch would read as one with backticks in it, so they are joined.
            boolean touches = out.length() == codeEnd;
            codeStart = touches ? codeStart : out.length();
            lastCode = touches ? lastCode + text : text;
            out.setLength(codeStart);
            codeEnd = out.append(MarkdownText.codeSpan(lastCode)).length();
        });
        inCode = false;
    }

    private static boolean holdsLink(Element element) {
        for (Element child = element.firstElementChild(); child != null; child = child.nextElementSibling()) {
            if ((child.nameIs("a") && child.hasAttr("href")) || holdsLink(child)) {
                return true;
            }
        }
        return false;
    }

    /** In plain text a caret keeps an exponent apart from its base. A footnote's mark is a link, and gets none. */
    private void addScript(Element script) {
        String tag = script.normalName();
        if (markdown && !inCode) {
            wrap(
                    script,
                    text -> out.append('<')
                            .append(tag)
                            .append('>')
                            .append(text)
                            .append("</")
                            .append(tag)
                            .append('>'));
        } else {
            wrap(
                    script,
                    text -> out.append(
                                    tag.equals("sup") && script.childrenSize() == 0 && text.matches("[-+−]?\\d.*|[a-z]")
                                            ? "^"
                                            : "")
                            .append(text));
        }
    }

    private void addFormula(Element formula) {
        String tex = Formulas.texOf(formula).strip();
        if (tex.isEmpty()) {
            addChildren(formula);
        } else if (!markdown || inCode) {
            addText(tex, false);
        } else {
            // TeX needs its backslashes and brackets as they are. Spaces keep these from reading as a tag or a link.
            out.append('$');
            addText(tex.replace("<", "< ").replace("](", "] (").replace("`", "'"), false);
            out.append('$');
        }
    }

    private void addLink(Element link) {
        String href = link.attr("href").strip();
        if (link.childNodeSize() == 1
                && link.firstChild() instanceof TextNode sign
                && href.contains("#")
                && PERMALINK_SIGNS.contains(sign.getWholeText().strip())) {
            return;
        }
        String target = withTargets && !inLink && !inCode && link.hasAttr("href") ? target(href) : null;
        if (target == null) {
            addChildren(link);
            return;
        }
        inLink = true;
        wrap(link, text -> {
            if (endsWith('!')) {
                out.insert(out.length() - 1, '\\');
            }
            out.append('[').append(text).append("](").append(target).append(')');
        });
        inLink = false;
    }

    private void addImage(Element image, String source) {
        String target = withTargets && !inCode && !source.isBlank() ? target(source) : null;
        if (target != null) {
            out.append("![");
            addText(image.attr("alt").strip(), true);
            out.append("](").append(target).append(')');
        } else if (image.hasAttr("alt") && Tags.isAloneInCell(image)) {
            addText(image.attr("alt"), markdown && !inCode);
        }
    }

    private @Nullable String target(String reference) {
        String url = page.absolute(reference);
        url = url == null && OTHER_LINK.matcher(reference).matches() ? reference : url;
        if (url == null) {
            return null;
        }
        budget.spend(url.length());
        int plain = 0;
        while (plain < url.length() && !isUnsafeInUrl(url.charAt(plain))) {
            plain++;
        }
        if (plain == url.length()) {
            return url;
        }
        StringBuilder safe = new StringBuilder(url.substring(0, plain));
        for (int i = plain; i < url.length(); i++) {
            char c = url.charAt(i);
            if (isUnsafeInUrl(c)) {
                safe.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    private static boolean isUnsafeInUrl(char c) {
        return switch (c) {
            case '(', ')', '<', '>', '\\', '`', '"', '|' -> true;
            default -> c <= ' ';
        };
    }

    private void emphasise(Element element, Emphasis kind) {
        if (!markdown || inCode || !open.add(kind)) {
            addChildren(element);
            return;
        }
        wrap(element, text -> {
            // Emphasis that closes and opens again is one.
            if (endsWith(kind.closer)) {
                out.setLength(out.length() - 1);
            } else {
                out.append(kind.opener);
            }
            out.append(text).append(kind.closer);
            emphasised = true;
        });
        open.remove(kind);
    }

    /** Gives an element's text to a writer of marks, unless it is blank. Marks must touch it, so spaces stay outside. */
    private void wrap(Element element, Consumer<String> marks) {
        int start = out.length();
        int outerCodeEnd = codeEnd;
        // A first character keeps a leading space from being dropped.
        out.append('.');
        addChildren(element);
        String inner = out.substring(start + 1).replace('\n', ' ');
        out.setLength(start);
        codeEnd = codeEnd == outerCodeEnd ? codeEnd : -1;
        if (inner.startsWith(" ")) {
            space();
        }
        String text = inner.strip();
        if (!text.isEmpty()) {
            marks.accept(text);
        }
        if (inner.endsWith(" ")) {
            space();
        }
    }

    private void addChildren(Element element) {
        for (Node child = element.firstChild(); child != null; child = child.nextSibling()) {
            add(child);
        }
    }

    /** Runs of ordinary characters are copied whole. */
    private void addText(String text, boolean escaped) {
        int run = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 'a' && c <= 'z') {
                continue;
            }
            if (c <= ' ' || (c >= 0x7f && (Character.isSpaceChar(c) || Character.isISOControl(c)))) {
                if (c != ' ' || i == run || text.charAt(i - 1) == ' ') {
                    addRun(text, run, i);
                    space();
                    run = i + 1;
                }
            } else if (c == '\u200b' || c == '\u00ad') {
                addRun(text, run, i);
                run = i + 1;
            } else if (escaped && MarkdownText.isMarkup(text, i)) {
                addRun(text, run, i);
                out.append('\\');
                run = i;
            }
        }
        addRun(text, run, text.length());
    }

    private void addRun(String text, int start, int end) {
        if (end > start) {
            out.append(text.substring(start, end));
        }
    }

    private void space() {
        if (out.length() > 0 && !endsWith(' ') && !endsWith('\n')) {
            out.append(' ');
        }
    }

    private void trimSpace() {
        if (endsWith(' ')) {
            out.setLength(out.length() - 1);
        }
    }

    private boolean endsWith(char c) {
        return out.length() > 0 && out.charAt(out.length() - 1) == c;
    }

    private String take() {
        String text = out.length() == 0 ? "" : out.toString().strip();
        text = emphasised ? Emphasis.resolve(text) : text;
        out.setLength(0);
        emphasised = false;
        codeEnd = -1;
        return text;
    }
}
