package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;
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

    @Override
    public String write(Source source, Writer out) {
        long[] count = {0};
        try (Stream<PageChunk> chunks = chunks(source)) {
            chunks.forEach(chunk -> {
                Uncheck.accept(out::write, Json.text(chunk.fields()) + "\n");
                count[0]++;
            });
        }
        return Figures.count(count[0], "chunk");
    }

    @Override
    public List<String> remarks(Source source) {
        String next = source.records().isPassOver()
                ? "after a recrawl, --since " + source.records().policy.pass + " gives what has changed"
                : "the pass is not over, so no later --since fits this export; export again at its end";
        return Stream.concat(Stream.of(next), source.omissions().remarks().stream())
                .toList();
    }

    /** The caller closes the stream. */
    public Stream<PageChunk> chunks(Source source) {
        return source.pages(Export::fromMarkdown).flatMap(page -> PageChunk.of(page, size).stream());
    }
}
