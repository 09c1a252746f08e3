package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.pipeline.parse.PageFacts.Mention;
import dev.bloomcrawl.pipeline.parse.PageFacts.Role;
import dev.bloomcrawl.pipeline.parse.Tokenizer.Unsure;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/**
 * Takes what a page embeds, and its {@link PageFacts}, from the tags that {@link LinkScanner} passes. Ids and anchors, which
 * are nearly all of them, are read from the bytes. Any other tag that matters becomes an element without a tree, so that the
 * same code judges it as in one.
 */
final class DetailScanner {
    private static final long A = Tokenizer.keyOf("a");
    private static final long H1 = Tokenizer.keyOf("h1");
    private static final long IMG = Tokenizer.keyOf("img");
    private static final long BR = Tokenizer.keyOf("br");
    private static final long P = Tokenizer.keyOf("p");
    private static final long DIV = Tokenizer.keyOf("div");
    private static final long LI = Tokenizer.keyOf("li");
    private static final long TD = Tokenizer.keyOf("td");
    private static final long TEMPLATE = Tokenizer.keyOf("template");
    private static final long SCRIPT = Tokenizer.keyOf("script");
    private static final long STYLE = Tokenizer.keyOf("style");
    private static final long[] EMBEDDING = Tokenizer.sortedKeysOf(
            "img image source audio track embed script input video object use feimage link meta iframe style area");
    private static final int MOST_TAGS_OF_WORDS = 50;

    private final Tokenizer tokens;

    /** Reads an element's content, while the other stays at its start tag. */
    private final Tokenizer ahead;

    private final @Nullable Consumer<Element> assets;
    private final @Nullable PageFacts facts;
    private final boolean countsLines;
    private int openTemplates;

    DetailScanner(
            Tokenizer tokens, @Nullable Consumer<Element> assets, @Nullable PageFacts facts, boolean countsLines) {
        this.tokens = tokens;
        this.ahead = tokens.copy();
        this.assets = assets;
        this.facts = facts;
        this.countsLines = countsLines;
    }

    /** Takes the text before the current tag, or before the end. */
    void text() {
        if (facts != null) {
            facts.textHash = tokens.hashTextBefore(facts.textHash);
            facts.textBytes += facts.textBytes < 1000 ? tokens.textBytesBefore() : 0;
        }
    }

    /** Takes the current tag. */
    void tag(boolean inDrawing) throws Unsure {
        long name = tokens.name;
        if (name == TEMPLATE) {
            openTemplates = Math.max(0, openTemplates + (tokens.isEndTag ? -1 : 1));
        }
        if (tokens.isEndTag) {
            return;
        }
        if (facts != null && name == H1 && facts.heading == null) {
            facts.heading = words();
        }
        if (!tokens.hasAttributes() && name != STYLE && name != SCRIPT) {
            return;
        }
        if (facts != null) {
            facts.id(tokens.get("id"));
            if (name == A) {
                anchor(facts);
            }
        }
        if (Arrays.binarySearch(EMBEDDING, name) >= 0 || tokens.has("background") || tokens.mayNameAFile("style")) {
            Element element = element(inDrawing);
            if (assets != null) {
                assets.accept(element);
            }
            if (facts != null) {
                facts.element(element, line(), openTemplates > 0);
            }
        }
    }

    private void anchor(PageFacts into) throws Unsure {
        into.id(tokens.get("name"));
        String href = tokens.get("href");
        String reference = href != null ? href : tokens.get("xlink:href");
        if (reference != null && into.isNewLink(reference)) {
            into.add(new Mention(Role.LINK, reference, words(), line(), openTemplates > 0));
        }
    }

    private int line() {
        return countsLines ? tokens.line() : 0;
    }

    private Element element(boolean inDrawing) throws Unsure {
        String name = tokens.nameAsText();
        Element element =
                inDrawing ? new Element(name, Parser.NamespaceSvg) : new Element(name.equals("image") ? "img" : name);
        tokens.forEachAttribute((key, value) -> {
            if (!element.hasAttr(key)) {
                element.attr(key, value);
            }
        });
        if ((tokens.name == SCRIPT || tokens.name == STYLE) && !tokens.isSelfClosing) {
            ahead.moveTo(tokens.position());
            int start = ahead.skipText(name);
            element.appendChild(new DataNode(inDrawing ? ahead.textSince(start) : ahead.rawTextSince(start)));
        }
        return element;
    }

    /** Returns what a reader sees or hears of the current anchor or heading. */
    private String words() throws Unsure {
        ahead.moveTo(tokens.position());
        String words = "";
        String alt = null;
        for (int tags = 0; tags < MOST_TAGS_OF_WORDS; tags++) {
            boolean goesOn = ahead.nextTag();
            words = words.isEmpty() ? ahead.startOfTextBefore() : words + ahead.startOfTextBefore();
            long name = ahead.name;
            if (!goesOn || name == tokens.name || (ahead.isEndTag && (name == LI || name == TD))) {
                break;
            }
            alt = alt == null && name == IMG && tokens.name == A ? ahead.get("alt") : alt;
            words += name == BR || name == P || name == DIV ? " " : "";
            ahead.skipIfOnlyText();
        }
        words = collapsed(words);
        return PageFacts.cut(
                !words.isEmpty() ? words : alt != null ? alt : Objects.requireNonNullElse(tokens.get("aria-label"), ""),
                PageFacts.LONGEST_WORDS);
    }

    private static String collapsed(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || (c == ' ' && (i == 0 || i == text.length() - 1 || text.charAt(i - 1) == ' '))) {
                return new TextNode(text).text().strip();
            }
        }
        return text;
    }
}
