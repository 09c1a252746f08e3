package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.model.Chunk;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A chunk as an export gives it. Users' indexes are keyed by its id, so the way that it is made must not change. */
public record PageChunk(String id, String url, String title, List<String> headings, String markdown) implements Chunk {
    /** Cuts a page into chunks of at most {@code size} characters. One without Markdown is cut by its text. */
    public static List<PageChunk> of(SiteEntry page, int size) {
        PageRecord record = page.record();
        Map<String, Integer> repeats = new HashMap<>();
        List<PageChunk> chunks = new ArrayList<>();
        String text = record.has(Field.MARKDOWN) ? record.markdown() : record.text();
        for (Chunker.Piece piece : Chunker.cut(text, record.strings(Field.ANCHORS), size)) {
            int repeat = repeats.merge(piece.markdown(), 1, Integer::sum);
            chunks.add(new PageChunk(
                    Fingerprint.of(page.address() + "\n" + repeat + "\n" + piece.markdown())
                            .hex(),
                    withAnchor(page.address(), piece.anchor()),
                    record.title(),
                    piece.headings(),
                    piece.markdown()));
        }
        return chunks;
    }

    Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("id", id);
        fields.put("url", url);
        fields.put("title", title);
        fields.put("headings", headings);
        fields.put("markdown", markdown);
        return fields;
    }

    /** Returns a hash of all its fields. A chunk keeps its id when a title or a heading above it changes, but not this. */
    String digest() {
        return Fingerprint.of(Json.text(fields())).hex();
    }

    /** Returns the URL of a section. A route already has the fragment. */
    public static String withAnchor(String url, String anchor) {
        return anchor.isEmpty() || url.contains("#")
                ? url
                : url + "#" + URLEncoder.encode(anchor, UTF_8).replace("+", "%20");
    }
}
