package dev.bloomcrawl.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * A line of {@code pages.jsonl}, read back without its bulky content.
 *
 * @param offset where it starts in the file
 * @param status zero when no response came
 * @param length or -1
 * @param hasText it has {@code text} or {@code markdown}
 */
public record PageLine(
        long offset,
        String url,
        int depth,
        @Nullable String referrer,
        int status,
        @Nullable String error,
        @Nullable String errorDetail,
        @Nullable String location,
        boolean isHtml,
        long length,
        boolean truncated,
        boolean challenge,
        @Nullable String renderError,
        Instant fetchedAt,
        long elapsedMillis,
        long pass,
        @Nullable String change,
        @Nullable String duplicateOf,
        @Nullable String title,
        @Nullable String canonical,
        boolean noindex,
        boolean hasText,
        @Nullable String markdownFile,
        @Nullable List<String> links,
        @Nullable PageAudit audit) {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Set<String> BULKY = Set.of("text", "markdown", "anchors", "fields", "metadata");

    private interface LineReader {
        void read(JsonParser json, long offset) throws IOException;
    }

    /** Visits the lines that start in a range of the file. */
    public static void forEach(Path file, long from, long to, Consumer<PageLine> visitor) throws IOException {
        scan(file, from, to, (json, offset) -> visitor.accept(read(file, json, offset)));
    }

    /** The same with all the fields of each line, and its offset. */
    public static void forEachWhole(Path file, long from, long to, ObjLongConsumer<Map<String, Object>> visitor)
            throws IOException {
        scan(file, from, to, (json, offset) -> {
            Map<String, Object> fields = Json.readObject(json);
            if (!(fields.get("url") instanceof String)) {
                throw edited(file);
            }
            visitor.accept(fields, offset);
        });
    }

    private static void scan(Path file, long from, long to, LineReader reader) throws IOException {
        if (from >= to) {
            return;
        }
        FileAlteredException.requireLength(file, to);
        try (FileChannel channel = FileChannel.open(file);
                JsonParser json =
                        JSON.createParser(ObjectReadContext.empty(), Channels.newInputStream(channel.position(from)))) {
            // What follows the last line feed may be torn.
            do {
                json.nextToken();
                reader.read(json, from + json.currentTokenLocation().getByteOffset());
            } while (from + json.currentLocation().getByteOffset() + 1 < to);
        } catch (JacksonException | DateTimeParseException | NumberFormatException e) {
            throw edited(file);
        }
    }

    public static Map<String, Object> wholeAt(Path file, long offset) {
        Map<String, Object> line = new LinkedHashMap<>();
        try {
            forEachWhole(file, offset, offset + 1, (fields, same) -> line.putAll(fields));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line;
    }

    public static PageLine at(Path file, long offset) throws IOException {
        List<PageLine> found = new ArrayList<>();
        forEach(file, offset, offset + 1, found::add);
        return found.get(0);
    }

    /** Returns whether a pass found it new, changed or gone. */
    public boolean isChangeOf(long inPass) {
        return pass == inPass && change != null && !change.equals("same");
    }

    /** Returns whether the page came whole and well. */
    public boolean isGood() {
        return status / 100 == 2 && !isFailed();
    }

    /** Returns whether the server said that there is no such page. */
    public boolean isGone() {
        return (status == 404 || status == 410) && !isFailed();
    }

    public boolean isBroken() {
        return error != null || status >= 400;
    }

    /** Returns whether the page is missing from the outputs for a reason that another try might mend. */
    public boolean isFailed() {
        return error != null || challenge || renderError != null || status >= 500 || status == 408 || status == 429;
    }

    /** Returns its status or error, in a few words. */
    public String outcome() {
        return error != null
                ? error + ": " + errorDetail
                : "HTTP " + status + (challenge ? ", a bot check's challenge" : "");
    }

    private static PageLine read(Path file, JsonParser json, long offset) throws FileAlteredException {
        Map<String, String> fields = new HashMap<>();
        List<String> links = null;
        PageAudit audit = null;
        for (String name; (name = json.nextName()) != null; ) {
            json.nextToken();
            if (name.equals("links")) {
                links = new ArrayList<>();
                while (json.nextToken() == JsonToken.VALUE_STRING) {
                    links.add(json.getString());
                }
            } else if (name.equals("audit")) {
                audit = PageAudit.read(json);
            } else {
                fields.put(name, BULKY.contains(name) ? "" : json.getString());
            }
            json.skipChildren();
        }
        String url = fields.get("url");
        if (url == null) {
            throw edited(file);
        }
        return new PageLine(
                offset,
                url,
                Integer.parseInt(fields.getOrDefault("depth", "")),
                fields.get("referrer"),
                Integer.parseInt(fields.getOrDefault("status", "0")),
                fields.get("error"),
                fields.get("error_detail"),
                fields.get("location"),
                fields.containsKey("charset"),
                Long.parseLong(fields.getOrDefault("length", "-1")),
                fields.containsKey("truncated"),
                fields.containsKey("challenge"),
                fields.get("render_error"),
                Instant.parse(fields.getOrDefault("fetched_at", "")),
                Long.parseLong(fields.getOrDefault("elapsed_ms", "")),
                Long.parseLong(fields.getOrDefault("pass", "1")),
                fields.get("change"),
                fields.get("duplicate_of"),
                fields.get("title"),
                fields.get("canonical"),
                fields.containsKey("noindex"),
                fields.containsKey("text") || fields.containsKey("markdown"),
                fields.get("markdown_file"),
                links,
                audit);
    }

    private static FileAlteredException edited(Path file) {
        return new FileAlteredException(file, "was edited: a line is not as the crawl wrote it");
    }
}
