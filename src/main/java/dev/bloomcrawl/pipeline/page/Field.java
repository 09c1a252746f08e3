package dev.bloomcrawl.pipeline.page;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a line of {@code pages.jsonl}, in the order in which they are written. The manual describes each. */
public enum Field {
    URL(Kind.REQUEST),
    DEPTH(Kind.REQUEST),
    REFERRER(Kind.REQUEST),
    STATUS(Kind.REQUEST),
    ERROR(Kind.REQUEST),
    ERROR_DETAIL(Kind.REQUEST),
    LOCATION(Kind.REQUEST),
    CONTENT_TYPE(Kind.RESPONSE),
    CHARSET(Kind.RESPONSE),
    LENGTH(Kind.RESPONSE),
    TRUNCATED(Kind.RESPONSE),
    CHALLENGE(Kind.REQUEST),
    RENDERED(Kind.RESPONSE),
    RENDER_ERROR(Kind.REQUEST),
    FETCHED_AT(Kind.REQUEST),
    ELAPSED_MS(Kind.REQUEST),
    ATTEMPTS(Kind.REQUEST),
    PASS(Kind.REQUEST),
    CHANGE(Kind.REQUEST),
    VOLATILE(Kind.REQUEST),
    TITLE(Kind.RESPONSE),
    CANONICAL(Kind.RESPONSE),
    NOINDEX(Kind.RESPONSE),
    DUPLICATE_OF(Kind.RESPONSE),
    LINKS(Kind.RESPONSE),
    FILENAME(Kind.RESPONSE),
    FILE(Kind.RESPONSE),
    RENDERED_FILE(Kind.RESPONSE),
    MARKDOWN_FILE(Kind.RESPONSE),
    SCREENSHOT(Kind.RESPONSE),
    SCREENSHOT_TRUNCATED(Kind.RESPONSE),
    TEXT(Kind.CONTENT),
    MARKDOWN(Kind.CONTENT),
    ANCHORS(Kind.CONTENT),
    FIELDS(Kind.CONTENT),
    METADATA(Kind.CONTENT),
    AUDIT(Kind.RESPONSE),
    STALE(Kind.EXPORT),
    CONTENT_PASS(Kind.EXPORT);

    public enum Kind {
        /** It describes one request. A page that keeps its earlier content has these of its latest request. */
        REQUEST,
        /** It describes the response that brought the content. */
        RESPONSE,
        /** It is content, which may be large. A copy's line may lack these. */
        CONTENT,
        /** Only an export has it. */
        EXPORT
    }

    private static final Map<String, Field> BY_LABEL =
            Stream.of(values()).collect(Collectors.toMap(field -> field.label, field -> field));

    public final String label = name().toLowerCase(Locale.ROOT);
    public final Kind kind;

    Field(Kind kind) {
        this.kind = kind;
    }

    static @Nullable Field named(String label) {
        return BY_LABEL.get(label);
    }

    public boolean isContent() {
        return kind == Kind.CONTENT;
    }
}
