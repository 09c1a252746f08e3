package dev.bloomcrawl.pipeline.page;

import dev.bloomcrawl.base.disk.FileAlteredException;
import dev.bloomcrawl.base.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Writes a page as a line of {@code pages.jsonl}, and reads such lines back. */
public final class PageCodec {
    /** How much of each line is read. */
    public enum Detail {
        WHOLE,
        /** Its content is skipped, which is much quicker. Those fields are there, but empty. */
        WITHOUT_CONTENT,
        /** The same, and its audit has no links. */
        WITHOUT_LINKS
    }

    private static final JsonFactory JSON = new JsonFactory();

    private PageCodec() {}

    /** Returns the line in UTF-8, with its line feed. */
    public static byte[] toLine(PageRecord page) {
        ByteArrayOutputStream line = new ByteArrayOutputStream(384);
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), line)) {
            json.writeStartObject();
            for (Field field : PageRecord.FIELDS) {
                Object value = page.get(field);
                if (value != null) {
                    Json.write(json.writeName(field.label), value);
                }
            }
            json.writeEndObject();
            json.writeRaw('\n');
        }
        return line.toByteArray();
    }

    /** Returns the page whose line starts at an offset. */
    public static PageRecord at(Path file, long offset, Detail detail) {
        try (Stream<PageRecord> lines = read(file, offset, offset + 1, detail)) {
            return lines.findFirst().orElseThrow();
        }
    }

    /** Returns the pages whose lines start in a range of the file. The caller closes the stream. */
    public static Stream<PageRecord> read(Path file, long from, long to, Detail detail) {
        if (from >= to) {
            return Stream.empty();
        }
        Uncheck.run(() -> FileAlteredException.requireLength(file, to));
        JsonParser json = JSON.createParser(
                ObjectReadContext.empty(),
                Uncheck.get(() -> Channels.newInputStream(FileChannel.open(file).position(from))));
        Spliterator<PageRecord> lines = new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
            @Override
            public boolean tryAdvance(Consumer<? super PageRecord> action) {
                // What follows the last line feed may be torn, so nothing is read ahead.
                if (json.currentToken() != null && from + json.currentLocation().getByteOffset() + 1 >= to) {
                    return false;
                }
                if (json.isClosed()) {
                    throw new IllegalStateException("the crawl's pages are closed");
                }
                action.accept(readLine(file, json, from, detail));
                return true;
            }
        };
        return StreamSupport.stream(lines, false).onClose(json::close);
    }

    @SuppressWarnings("EnumOrdinal")
    private static PageRecord readLine(Path file, JsonParser json, long from, Detail detail) {
        try {
            json.nextToken();
            long offset = from + json.currentTokenLocation().getByteOffset();
            @Nullable Object[] values = new Object[PageRecord.FIELDS.size()];
            for (String name; (name = json.nextName()) != null; json.skipChildren()) {
                Field field = Field.named(name);
                json.nextToken();
                if (field != null) {
                    values[field.ordinal()] = field == Field.AUDIT
                            ? PageAudit.read(json, detail != Detail.WITHOUT_LINKS)
                            : field.isContent() && detail != Detail.WHOLE ? "" : Json.read(json);
                }
            }
            PageRecord page = new PageRecord(values, offset);
            if (page.has(Field.URL) && page.has(Field.FETCHED_AT)) {
                return page;
            }
        } catch (JacksonException | NumberFormatException malformed) {
            // The message below says all that a user can act on.
        }
        throw new UncheckedIOException(
                new FileAlteredException(file, "was edited: a line is not as the crawl wrote it"));
    }
}
