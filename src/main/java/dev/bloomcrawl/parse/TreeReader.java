package dev.bloomcrawl.parse;

import dev.bloomcrawl.url.WebUrl;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jsoup.nodes.Document;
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

    /** All whole trees together stay within half of the heap. */
    static final long LARGEST_DOCUMENT = Runtime.getRuntime().maxMemory() / 80 / TREES.availablePermits();

    private TreeReader() {}

    /** Reads from the buffer's position to its limit. */
    static Markup read(ByteBuffer body, Encoding encoding, boolean xml, String agent) {
        return read(body, encoding, xml, agent, false);
    }

    static Markup read(ByteBuffer body, Encoding encoding, boolean xml, String agent, boolean withAssets) {
        Markup markup = new Markup(agent);
        Consumer<Element> visitor = element -> {
            visit(element, markup);
            if (withAssets) {
                Assets.collect(element, markup::asset);
            }
        };
        markup.incomplete = body.remaining() > LARGEST_PAGE;
        Reader text = textOf(body, encoding, LARGEST_PAGE);
        TREES.acquireUninterruptibly();
        try {
            if (body.remaining() <= LARGEST_WHOLE_TREE) {
                parser(xml).parseInput(text, "").forEach(visitor);
            } else {
                readPruning(new StreamParser(parser(xml)).parse(text, ""), visitor);
            }
        } finally {
            TREES.release();
        }
        return markup;
    }

    /** Builds the tree of the first {@link #LARGEST_DOCUMENT} bytes, and works on it within the bound on trees. */
    static <T> T withDocument(ByteBuffer body, Encoding encoding, boolean xml, WebUrl url, Function<Document, T> work) {
        TREES.acquireUninterruptibly();
        try {
            return work.apply(document(body, encoding, xml, url, LARGEST_DOCUMENT));
        } finally {
            TREES.release();
        }
    }

    static Document document(ByteBuffer body, Encoding encoding, boolean xml, WebUrl url, long limit) {
        return parser(xml).parseInput(textOf(body, encoding, limit), url.toString());
    }

    private static Parser parser(boolean xml) {
        return (xml ? Parser.xmlParser() : Parser.htmlParser()).setMaxDepth(512);
    }

    private static Reader textOf(ByteBuffer body, Encoding encoding, long limit) {
        return new InputStreamReader(
                new ByteArrayInputStream(
                        body.array(), body.arrayOffset() + body.position(), (int) Math.min(body.remaining(), limit)),
                encoding.charset());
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
