package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.system.PageMemory;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.StreamParser;

/** Reads a page with jsoup, whose answer is the reference. */
final class TreeReader {
    /** A larger page is pruned as it is read, unless its whole tree is needed anyway. */
    private static final int LARGEST_WHOLE_TREE = 256 << 10;
    /** Even then, jsoup holds one run of text several times over. */
    private static final int BYTES_PER_PRUNED_BYTE = 8;

    private TreeReader() {}

    /** Reads from the buffer's position to its limit. */
    static PageMarkup read(
            ByteBuffer body,
            Encoding encoding,
            boolean xml,
            HtmlPage.Options options,
            SharedTree shared,
            PageMemory.Claim memory) {
        PageMarkup markup = new PageMarkup(options.agent());
        Consumer<Element> links = element -> visit(element, markup);
        Consumer<Element> visitor = options.withAssets() ? links.andThen(markup.assetFinder()) : links;
        boolean small = body.remaining() <= LARGEST_WHOLE_TREE
                || (options.tree() != TreeNeed.NONE && PageTree.memoryFor(body) < memory.limit() / 3);
        if (!small || !shared.use(false, tree -> readWhole(tree, visitor))) {
            long taken = memory.takeUpTo((long) BYTES_PER_PRUNED_BYTE * body.remaining());
            long source = taken / BYTES_PER_PRUNED_BYTE;
            readPruning(PageTree.parserOf(body, encoding, PageTree.parser(xml), "", source), visitor);
            markup.incomplete |= source < body.remaining();
            memory.giveBack(taken);
        }
        return markup;
    }

    /** Returns false, and visits nothing, if the tree did not fit. */
    private static boolean readWhole(PageTree tree, Consumer<Element> visitor) {
        if (!tree.cut()) {
            tree.document().forEach(visitor);
        }
        return !tree.cut();
    }

    private static void readPruning(StreamParser parser, Consumer<Element> visitor) {
        try (parser) {
            parser.iterator().forEachRemaining(closed -> {
                visitor.accept(closed);
                for (Node before; (before = closed.previousSibling()) != null && !(before instanceof Element); ) {
                    before.remove();
                }
                // The parser may return to these two after their end tags.
                if (!closed.nameIs("body") && !closed.nameIs("html")) {
                    closed.remove();
                }
            });
        }
    }

    static void visit(Element element, PageMarkup markup) {
        String name = element.normalName();
        if (name.equals("title")) {
            if (!isInside(element, "template") && !isInside(element, "svg") && !isInside(element, "math")) {
                markup.title(element.wholeText());
            }
            return;
        }
        boolean aboutThePage = name.equals("meta") || name.equals("base") || name.equals("link");
        markup.element(
                name,
                key -> element.hasAttr(key) ? element.attr(key) : null,
                aboutThePage && isInside(element, "template"),
                aboutThePage && isInside(element, "noscript"));
    }

    private static boolean isInside(Element element, String name) {
        for (Element above = element.parent(); above != null; above = above.parent()) {
            if (above.nameIs(name)) {
                return true;
            }
        }
        return false;
    }
}
