package dev.bloomcrawl.output;

import dev.bloomcrawl.model.FetchError;
import java.io.ByteArrayOutputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** The fields of one line of {@code pages.jsonl}, filled in by the worker that fetched the page. */
public final class PageRecord {
    private static final JsonFactory JSON = new JsonFactory();

    private final String url;
    private final int depth;
    private final @Nullable String referrer;
    private final long fetchedAt;
    private final long elapsedMillis;
    private final int attempts;

    /** Zero when no response came. */
    public int status;

    /** Negative when unknown. */
    public long length = -1;

    public @Nullable FetchError error;
    public @Nullable String errorDetail;
    public @Nullable String location;
    public @Nullable String contentType;
    public @Nullable String charset;
    public boolean truncated;
    public boolean challenge;
    public @Nullable String duplicateOf;
    public boolean rendered;
    public @Nullable String renderError;
    public @Nullable String screenshot;
    public @Nullable String title;
    public @Nullable String canonical;
    public boolean noindex;
    public @Nullable Collection<String> links;
    public @Nullable PageAudit audit;

    /** Zero in the first pass. */
    public long pass;

    public @Nullable String change;
    public @Nullable String text;
    public @Nullable String markdown;

    /** Each a string, or a list of them. */
    public @Nullable Map<String, Object> fields;

    public @Nullable Map<String, Object> metadata;

    /** For each heading of the Markdown, the id that leads to it or the empty string. */
    public List<String> anchors = List.of();

    public @Nullable String file;
    public @Nullable String renderedFile;
    public @Nullable String markdownFile;

    public PageRecord(
            String url, int depth, @Nullable String referrer, long fetchedAt, long elapsedMillis, int attempts) {
        this.url = url;
        this.depth = depth;
        this.referrer = referrer;
        this.fetchedAt = fetchedAt;
        this.elapsedMillis = elapsedMillis;
        this.attempts = attempts;
    }

    public void fail(FetchError kind, String detail) {
        error = kind;
        errorDetail = detail;
    }

    /** Leaves out what was taken from the page, and marks it as truncated, if its line would be longer than a limit. */
    public void fitInto(int bytes) {
        if ((links != null || audit != null || text != null || markdown != null || fields != null || metadata != null)
                && toLine().length > bytes) {
            links = null;
            audit = null;
            dropContent();
            truncated = true;
        }
    }

    public void dropContent() {
        text = null;
        markdown = null;
        fields = null;
        metadata = null;
        anchors = List.of();
    }

    /** Returns those of its text, Markdown and fields that it has, by their names in a line. */
    public Map<String, Object> content() {
        Map<String, Object> content = new HashMap<>();
        content.compute("text", (name, absent) -> text);
        content.compute("markdown", (name, absent) -> markdown);
        content.compute("fields", (name, absent) -> fields);
        return content;
    }

    /** Returns the line in UTF-8, with its line feed. */
    public byte[] toLine() {
        ByteArrayOutputStream line = new ByteArrayOutputStream(384);
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), line)) {
            json.writeStartObject();
            json.writeStringProperty("url", url);
            json.writeNumberProperty("depth", depth);
            optional(json, "referrer", referrer);
            if (status != 0) {
                json.writeNumberProperty("status", status);
            }
            optional(json, "error", error == null ? null : error.label());
            optional(json, "error_detail", errorDetail);
            optional(json, "location", location);
            optional(json, "content_type", contentType);
            optional(json, "charset", charset);
            if (length >= 0) {
                json.writeNumberProperty("length", length);
            }
            flag(json, "truncated", truncated);
            flag(json, "challenge", challenge);
            flag(json, "rendered", rendered);
            optional(json, "render_error", renderError);
            json.writeStringProperty("fetched_at", Timestamps.of(fetchedAt));
            json.writeNumberProperty("elapsed_ms", elapsedMillis);
            json.writeNumberProperty("attempts", attempts);
            if (pass != 0) {
                json.writeNumberProperty("pass", pass);
            }
            optional(json, "change", change);
            optional(json, "title", title);
            optional(json, "canonical", canonical);
            flag(json, "noindex", noindex);
            optional(json, "duplicate_of", duplicateOf);
            if (links != null) {
                json.writeArrayPropertyStart("links");
                links.forEach(json::writeString);
                json.writeEndArray();
            }
            optional(json, "file", file);
            optional(json, "rendered_file", renderedFile);
            optional(json, "markdown_file", markdownFile);
            optional(json, "screenshot", screenshot);
            optional(json, "text", text);
            optional(json, "markdown", markdown);
            tree(json, "anchors", anchors.stream().allMatch(String::isEmpty) ? null : anchors);
            tree(json, "fields", fields);
            tree(json, "metadata", metadata);
            if (audit != null) {
                audit.write(json.writeName("audit"));
            }
            json.writeEndObject();
            json.writeRaw('\n');
        }
        return line.toByteArray();
    }

    private static void tree(JsonGenerator json, String name, @Nullable Object value) {
        if (value != null) {
            Json.write(json.writeName(name), value);
        }
    }

    private static void optional(JsonGenerator json, String name, @Nullable String value) {
        if (value != null) {
            json.writeStringProperty(name, PlainText.forJson(value));
        }
    }

    private static void flag(JsonGenerator json, String name, boolean value) {
        if (value) {
            json.writeBooleanProperty(name, true);
        }
    }
}
