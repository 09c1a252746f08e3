package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.system.PageMemory;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.Iterator;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;

/**
 * jsoup's tree of a page, built within the page's memory. A tree takes up to 40 times its source. Unclosed formatting
 * elements are copied into every later paragraph and can make it far larger, so its growth is counted as it is built.
 *
 * @param cut it holds only the start of the page
 * @param bytes what it has taken from the page's memory
 */
public record PageTree(Document document, boolean cut, long bytes) {
    private static final int BYTES_PER_SOURCE_BYTE = 40;
    private static final int GROWTH_STEP = 256 << 10;

    /** Builds it from the buffer's position on. A third of the memory's room is left for what is taken from the tree. */
    static PageTree build(ByteBuffer body, Encoding encoding, Parser kind, String url, PageMemory.Claim memory) {
        long most = memory.room() / 3 * 2;
        // A node's positions in the source take about as much as the node.
        int scale = kind.isTrackPosition() ? 2 : 1;
        long source = Math.min(body.remaining(), most / BYTES_PER_SOURCE_BYTE / scale);
        long taken = memory.takeUpTo(source * BYTES_PER_SOURCE_BYTE * scale);
        try (StreamParser parser = parserOf(body, encoding, kind, url, source)) {
            long weight = 0;
            for (Iterator<Element> closed = parser.iterator(); closed.hasNext(); ) {
                int attributes = closed.next().attributesSize();
                weight += scale * (attributes == 0 ? 120L : 200L + 12L * attributes);
                if (weight > taken) {
                    if (taken + GROWTH_STEP > most) {
                        return new PageTree(parser.document(), true, taken);
                    }
                    taken += memory.takeUpTo(GROWTH_STEP);
                }
            }
            return new PageTree(parser.document(), source < body.remaining(), taken);
        }
    }

    /** Returns the memory that {@link #build} needs to be sure of reading all of a page of ordinary markup. */
    static long memoryFor(ByteBuffer body) {
        return 2L * BYTES_PER_SOURCE_BYTE * body.remaining();
    }

    /** Returns a parser of a body's first bytes, which hands over each element as it is closed. */
    static StreamParser parserOf(ByteBuffer body, Encoding encoding, Parser kind, String url, long bytes) {
        Reader text = new InputStreamReader(
                new ByteArrayInputStream(body.array(), body.arrayOffset() + body.position(), (int) bytes),
                encoding.charset());
        return new StreamParser(kind).parse(text, url);
    }

    static Parser parser(boolean xml) {
        return (xml ? Parser.xmlParser() : Parser.htmlParser()).setMaxDepth(512);
    }
}
