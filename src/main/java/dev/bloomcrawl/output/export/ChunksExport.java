package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.Field;
import java.io.IOException;
import java.io.Writer;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;

/**
 * JSON lines for a search index: each live page's Markdown in pieces, with the headings above each.
 *
 * @param size the most characters in one piece
 */
public record ChunksExport(int size) implements TextExport {
    @Override
    public void check(Source source) throws IOException {
        Export.requireMarkdown(source);
    }

    /** The listed pages go first, so that a text which an alias shares with one of them cites the listed page. */
    @Override
    public String write(Source source, Writer out) throws IOException {
        try (ScratchTable written = new ScratchTable(source.scratch().resolve("chunks"))) {
            long[] unlisted = {0};
            long[] chunks = {
                source.forEachPage(Export::fromMarkdown, page -> {
                    unlisted[0] += isListed(page) ? 0 : 1;
                    return isListed(page) ? write(page, written, out) : 0;
                })
            };
            if (unlisted[0] > 0) {
                source.site().forEach(page -> {
                    if (!isListed(page) && Export.fromMarkdown(page) == null && source.narrowing(page) == null) {
                        chunks[0] += Uncheck.get(() -> write(page, written, out));
                    }
                });
            }
            return Figures.count(chunks[0], "chunk");
        }
    }

    private static boolean isListed(SiteEntry page) {
        return page.omissions().fromLists() == null;
    }

    private int write(SiteEntry page, ScratchTable written, Writer out) throws IOException {
        int count = 0;
        for (Chunker.Chunk chunk :
                Chunker.cut(page.record().markdown(), page.record().strings(Field.ANCHORS), size)) {
            // A text that many pages share is given once.
            if (written.advance(Fingerprint.of(chunk.markdown()).hex().getBytes(UTF_8), 0)) {
                Map<String, Object> line = new LinkedHashMap<>();
                line.put("url", withAnchor(page.address(), chunk.anchor()));
                line.put("title", page.record().title());
                line.put("headings", chunk.headings());
                line.put("markdown", chunk.markdown());
                out.append(Json.text(line)).append('\n');
                count++;
            }
        }
        return count;
    }

    /** A route already has the fragment. */
    private static String withAnchor(String url, String anchor) {
        return anchor.isEmpty() || url.contains("#")
                ? url
                : url + "#" + URLEncoder.encode(anchor, UTF_8).replace("+", "%20");
    }
}
