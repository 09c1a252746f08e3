package dev.bloomcrawl.parse;

import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;

/** Reads a page with jsoup, whose answer is the reference. */
final class TreeReader {
    /** A tree takes up to 40 times its source, so a larger page is pruned as it is read. */
    private static final int LARGEST_WHOLE_TREE = 256 << 10;

    /** Parsing only computes: more trees at once would take memory and gain nothing. */
    private static final Semaphore TREES = new Semaphore(Runtime.getRuntime().availableProcessors());

    /** Even then, jsoup holds one run of text several times over. */
    private static final long LARGEST_PAGE = Runtime.getRuntime().maxMemory() / 24;

    private TreeReader() {}

    /** Reads from the buffer's position to its limit. */
    static Markup read(ByteBuffer body, Encoding encoding, boolean xml, String agent) {
        Markup markup = new Markup(agent);
        int length = (int) Math.min(body.remaining(), LARGEST_PAGE);
        markup.incomplete = length < body.remaining();
        Parser parser = xml ? Parser.xmlParser() : Parser.htmlParser();
        parser.setMaxDepth(512);
        Reader text = new InputStreamReader(
                new ByteArrayInputStream(body.array(), body.arrayOffset() + body.position(), length),
                encoding.charset());
        TREES.acquireUninterruptibly();
        try {
            if (length <= LARGEST_WHOLE_TREE) {
                parser.parseInput(text, "").forEach(element -> visit(element, markup));
            } else {
                readPruning(new StreamParser(parser).parse(text, ""), markup);
            }
        } finally {
            TREES.release();
        }
        return markup;
    }

    private static void readPruning(StreamParser parser, Markup markup) {
        try (parser) {
            parser.iterator().forEachRemaining(closed -> {
                visit(closed, markup);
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

    private static void visit(Element element, Markup markup) {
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
