package dev.bloomcrawl.pipeline.page;

import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.model.StoredPage;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A page, as one line of {@code pages.jsonl} describes it. It never changes. The steps build it, the outputs and callbacks
 * are given it, and {@link PageCodec} writes it and reads it back.
 */
@SuppressWarnings("EnumOrdinal")
public class PageRecord implements StoredPage {
    static final List<Field> FIELDS = List.of(Field.values());

    /** It has no field at all. */
    public static final PageRecord NONE = new PageRecord(new Object[FIELDS.size()], -1);

    /** By field: a string, a number, true, a list, a map or a {@link PageAudit}. */
    private final @Nullable Object[] values;

    private final long offset;

    PageRecord(@Nullable Object[] values, long offset) {
        this.values = values;
        this.offset = offset;
    }

    protected PageRecord(PageRecord other) {
        this(other.values, other.offset);
    }

    /** Returns the same page with one field set. Null and false remove the field. */
    public PageRecord with(Field field, @Nullable Object value) {
        Object kept = Boolean.FALSE.equals(value) ? null : value;
        if (kept == null && !has(field)) {
            return this;
        }
        @Nullable Object[] copy = values.clone();
        copy[field.ordinal()] = kept;
        return new PageRecord(copy, offset);
    }

    /** Returns the same page with some fields as another has them, or lacks them. */
    public PageRecord taking(Predicate<Field> chosen, PageRecord other) {
        @Nullable Object[] copy = values.clone();
        FIELDS.stream().filter(chosen).forEach(field -> copy[field.ordinal()] = other.get(field));
        return new PageRecord(copy, offset);
    }

    public PageRecord without(Predicate<Field> dropped) {
        return taking(dropped, NONE);
    }

    public @Nullable Object get(Field field) {
        return values[field.ordinal()];
    }

    public boolean has(Field field) {
        return get(field) != null;
    }

    /** Returns a field as text, or the empty string if it is absent. */
    public String text(Field field) {
        return Objects.toString(get(field), "");
    }

    public List<String> strings(Field field) {
        return get(field) instanceof Collection<?> items
                ? items.stream().map(String::valueOf).toList()
                : List.of();
    }

    /** Returns where its line starts in the file, or -1 if it was not read from there. */
    public long offset() {
        return offset;
    }

    @Override
    public String url() {
        return text(Field.URL);
    }

    @Override
    public int depth() {
        return (int) number(Field.DEPTH, 0);
    }

    @Override
    public @Nullable String referrer() {
        return optional(Field.REFERRER);
    }

    @Override
    public int status() {
        return (int) number(Field.STATUS, 0);
    }

    @Override
    public @Nullable FetchError error() {
        return has(Field.ERROR) ? FetchError.valueOf(text(Field.ERROR).toUpperCase(Locale.ROOT)) : null;
    }

    @Override
    public boolean isTruncated() {
        return has(Field.TRUNCATED);
    }

    @Override
    public @Nullable String location() {
        return optional(Field.LOCATION);
    }

    @Override
    public String title() {
        return text(Field.TITLE);
    }

    @Override
    public String text() {
        return text(Field.TEXT);
    }

    @Override
    public String markdown() {
        return text(Field.MARKDOWN);
    }

    @Override
    public Map<String, Object> metadata() {
        return members(Field.METADATA);
    }

    @Override
    public Map<String, Object> fields() {
        return members(Field.FIELDS);
    }

    @Override
    public List<String> links() {
        return strings(Field.LINKS);
    }

    @Override
    public Change change() {
        return has(Field.CHANGE) ? Change.valueOf(text(Field.CHANGE).toUpperCase(Locale.ROOT)) : Change.NEW;
    }

    @Override
    public @Nullable String duplicateOf() {
        return optional(Field.DUPLICATE_OF);
    }

    @Override
    public boolean isRendered() {
        return has(Field.RENDERED);
    }

    @Override
    public boolean isStale() {
        return has(Field.STALE);
    }

    /** Returns -1 if it is unknown. */
    public long length() {
        return number(Field.LENGTH, -1);
    }

    public Instant fetchedAt() {
        return Instant.parse(text(Field.FETCHED_AT));
    }

    public long elapsedMillis() {
        return number(Field.ELAPSED_MS, 0);
    }

    public long pass() {
        return number(Field.PASS, 1);
    }

    /** Returns whether it differs from the last pass only in what differs on every request. */
    public boolean isVolatile() {
        return has(Field.VOLATILE);
    }

    /** Returns false if it only describes an answer that is no page, such as an API's. A WARC may still have that. */
    public boolean keepsContent() {
        return isHtml() || hasText() || has(Field.FILE) || has(Field.DUPLICATE_OF);
    }

    public boolean isHtml() {
        return has(Field.CHARSET);
    }

    public boolean challenge() {
        return has(Field.CHALLENGE);
    }

    public boolean noindex() {
        return has(Field.NOINDEX);
    }

    public boolean hasText() {
        return has(Field.TEXT) || has(Field.MARKDOWN);
    }

    public @Nullable String renderError() {
        return optional(Field.RENDER_ERROR);
    }

    public @Nullable PageAudit audit() {
        return (PageAudit) get(Field.AUDIT);
    }

    /** Returns whether a pass found it new, changed or gone. */
    public boolean isChangeOf(long inPass) {
        return pass() == inPass && has(Field.CHANGE) && change() != Change.SAME;
    }

    /** Returns whether the page came whole and well. */
    public boolean isGood() {
        return status() / 100 == 2 && !isFailed();
    }

    /** Returns whether the server said that there is no such page. */
    public boolean isGone() {
        return HttpStatus.isGone(status()) && !isFailed();
    }

    public boolean isBroken() {
        return has(Field.ERROR) || status() >= 400;
    }

    /** Returns whether the page is missing from the outputs for a reason that another try might mend. */
    public boolean isFailed() {
        return has(Field.ERROR) || challenge() || has(Field.RENDER_ERROR) || HttpStatus.mayPass(status());
    }

    /** Returns whether the answer says nothing about the page: it is neither good, nor a redirect, nor gone. */
    public boolean isInconclusive() {
        return isFailed() || !(status() / 100 == 2 || has(Field.LOCATION) || isGone());
    }

    /** Returns whether it is a success with nothing, or with only data or plain text, as a broken program gives in a page's place. */
    public boolean isBlank() {
        return isGood()
                && !isHtml()
                && !hasText()
                && duplicateOf() == null
                && (status() == 204 || length() == 0 || text(Field.CONTENT_TYPE).matches(".*json|text/plain"));
    }

    /** Returns its status or error, in a few words. */
    public String outcome() {
        return has(Field.ERROR)
                ? text(Field.ERROR) + ": " + text(Field.ERROR_DETAIL)
                : "HTTP " + status() + (challenge() ? ", a bot check's challenge" : "");
    }

    @Override
    public String toString() {
        return text(has(Field.ERROR) ? Field.ERROR : Field.STATUS) + " " + url();
    }

    private @Nullable String optional(Field field) {
        return get(field) instanceof String text ? text : null;
    }

    private long number(Field field, long otherwise) {
        return get(field) instanceof Number number ? number.longValue() : otherwise;
    }

    @SuppressWarnings("unchecked") // The names in a JSON object are strings.
    private Map<String, Object> members(Field field) {
        return get(field) instanceof Map<?, ?> members
                ? Collections.unmodifiableMap((Map<String, Object>) members)
                : Map.of();
    }
}
