package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.pipeline.parse.TagRole.Tag;
import dev.bloomcrawl.pipeline.parse.Tokenizer.Unsure;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds a page's links and title, and with a {@link DetailScanner} more, without building its tree. It tracks just enough of the tree builder's state to
 * notice where that would drop, move or reinterpret an element that matters. There it gives up, so its result is
 * always that of {@link TreeReader}.
 */
final class LinkScanner {
    private final Tokenizer tokens;
    private final PageMarkup markup;
    private final BrowserSigns signs = new BrowserSigns();
    private @Nullable DetailScanner details;
    private int openTables;
    private boolean inCell;
    private boolean inSelect;
    private boolean sawTemplate;
    private boolean sawNoscript;
    private int openNoscripts;

    private LinkScanner(Tokenizer tokens, PageMarkup markup) {
        this.tokens = tokens;
        this.markup = markup;
    }

    /** Reads from the buffer's position to its limit. */
    static PageMarkup read(ByteBuffer body, Encoding encoding, HtmlPage.Options options, PageMemory.Claim memory)
            throws Unsure {
        unsureIf(!encoding.writesMarkupAsAscii(), "its encoding");
        Tokenizer tokens = new Tokenizer(body, encoding.charset());
        PageMarkup markup = new PageMarkup(options.agent());
        LinkScanner scanner = new LinkScanner(tokens, markup);
        if (options.withAssets() || options.withFacts()) {
            markup.facts = options.withFacts() ? new PageFacts(memory) : null;
            scanner.readAllTags(new DetailScanner(
                    tokens,
                    options.withAssets() ? markup.assetFinder() : null,
                    markup.facts,
                    options.tree() == TreeNeed.WITH_POSITIONS));
        } else {
            while (tokens.nextTagWithRole()) {
                scanner.take(Objects.requireNonNull(tokens.tag));
            }
        }
        markup.signs = scanner.signs;
        return markup;
    }

    private void readAllTags(DetailScanner all) throws Unsure {
        details = all;
        while (tokens.nextTag()) {
            Tag tag = tokens.tag;
            if (!tokens.isEndTag && tokens.hasAttributes()) {
                // The tree builder may drop these, with their ids.
                boolean isTablePart =
                        tag != null && (tag.role() == TagRole.CELL || tag.role() == TagRole.BETWEEN_CELLS);
                unsureIf((inSelect && tag == null) || (isTablePart && openTables == 0), "a tag out of place");
            }
            all.text();
            all.tag(false);
            if (tag != null) {
                take(tag);
            }
        }
        all.text();
    }

    private void take(Tag tag) throws Unsure {
        // jsoup lets nothing inside a noscript reach outside it.
        unsureIf(
                openNoscripts > 0 && (tag.role() == TagRole.TABLE || tag.role() == TagRole.CELL),
                "a table in noscript");
        if (tokens.isEndTag) {
            endTag(tag);
        } else {
            startTag(tag);
        }
    }

    private void startTag(Tag tag) throws Unsure {
        unsureIf(inSelect && tag.role() != TagRole.OPTION, "markup in a select");
        switch (tag.role()) {
            case LINK -> {
                if (isBetweenCells()
                        || markup.references.size() == PageMarkup.MAX_LINKS
                        || !tokens.addPlainAnchor(markup.references)) {
                    element(tag);
                }
            }
            case ABOUT_PAGE -> {
                unsureIf(sawTemplate && saysSomething(tag), "what may be inside a template");
                unsureIf(sawNoscript && "refresh".equalsIgnoreCase(tokens.get("http-equiv")), "a refresh in noscript");
                element(tag);
            }
            case TITLE -> {
                unsureIf(sawTemplate || openTables > 0, "a title out of place");
                markup.title(tokens.textSince(skipText(tag)));
            }
            case IFRAME -> {
                element(tag);
                skipText(tag);
            }
            case TEXT_ONLY -> {
                markup.hasScript |= tag.name().equals("script");
                skipText(tag);
            }
            case TABLE -> {
                unsureIf(isBetweenCells(), "a table between cells");
                openTables++;
                inCell = false;
            }
            case CELL -> inCell = true;
            case BETWEEN_CELLS -> {
                unsureIf(sawTemplate && openTables == 0, "table parts in a template");
                inCell = false;
            }
            case SELECT -> inSelect = true;
            case TEMPLATE -> {
                unsureIf(openTables > 0, "a template in a table");
                sawTemplate = true;
            }
            case NOSCRIPT -> {
                sawNoscript = true;
                openNoscripts++;
            }
            case SIGN -> signs.note(tokens);
            case SVG -> readSvg(tag);
            case EXOTIC -> throw new Unsure(tag.name());
            case OPTION, SVG_TEXT, SVG_SHAPE -> {}
        }
    }

    private void endTag(Tag tag) throws Unsure {
        switch (tag.role()) {
            case TABLE -> {
                openTables = Math.max(0, openTables - 1);
                inCell = true;
            }
            case CELL, BETWEEN_CELLS -> inCell = false;
            case SELECT -> inSelect = false;
            case TEMPLATE -> unsureIf(openTables > 0, "a table cut off by its template");
            case NOSCRIPT -> openNoscripts = Math.max(0, openNoscripts - 1);
            default -> {}
        }
    }

    /** Only well-formed drawings: HTML inside one would end it early, and text elements there hold markup. */
    private void readSvg(Tag svg) throws Unsure {
        Deque<Tag> open = new ArrayDeque<>();
        if (!tokens.isSelfClosing) {
            open.push(svg);
        }
        while (!open.isEmpty() && tokens.nextTag()) {
            Tag tag = tokens.tag;
            if (tag == null || open.size() > 100) {
                throw new Unsure("an unusual drawing");
            }
            if (details != null) {
                details.tag(true);
            }
            if (tokens.isEndTag) {
                unsureIf(!tag.equals(open.pop()), "an unusual drawing");
                continue;
            }
            if (tag.name().equals("a")) {
                element(tag);
            } else if (tag.role() != TagRole.SVG_SHAPE && tag.role() != TagRole.SVG) {
                boolean textual = tag.role() == TagRole.SVG_TEXT
                        || tag.role() == TagRole.TITLE
                        || tag.name().equals("style");
                unsureIf(!textual || !(tokens.isSelfClosing || tokens.holdsOnlyText(tag.name())), "an unusual drawing");
            }
            if (!tokens.isSelfClosing) {
                open.push(tag);
            }
        }
    }

    /** Style sheets are linked anywhere, and say nothing to a crawler. */
    private boolean saysSomething(Tag tag) {
        return !tag.name().equals("link") || !"stylesheet".equals(tokens.get("rel"));
    }

    private void element(Tag tag) throws Unsure {
        // It would be moved in front of the table.
        unsureIf(isBetweenCells(), "a link between cells");
        markup.element(tag.name(), tokens, false, false);
    }

    private int skipText(Tag tag) throws Unsure {
        unsureIf(tokens.isSelfClosing, "a self-closing text element");
        return tokens.skipText(tag.name());
    }

    private boolean isBetweenCells() {
        return openTables > 0 && !inCell;
    }

    private static void unsureIf(boolean doubt, String about) throws Unsure {
        if (doubt) {
            throw new Unsure(about);
        }
    }
}
