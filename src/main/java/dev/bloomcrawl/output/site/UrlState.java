package dev.bloomcrawl.output.site;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the lines of one URL add up to. Only proof takes its content away: a 404, a 410 or a permanent redirect. Any
 * other answer that is not a good page leaves the last good content in place, and makes it stale.
 *
 * <p>A line is named by its offset in {@code pages.jsonl}, or by {@link #NONE}.
 *
 * @param key its fingerprint, in hex
 * @param first its first line
 * @param latest its latest line
 * @param lastWords its latest good line whose words were kept, even if the page has gone since
 * @param location where it redirects to, or the empty string
 * @param content null if it has none
 */
record UrlState(
        String key,
        String url,
        boolean own,
        long first,
        long latest,
        Answer answer,
        long lastWords,
        String location,
        @Nullable Content content) {
    static final long NONE = -1;

    /** What its latest line says. */
    enum Answer {
        GOOD,
        FAILED,
        GONE,
        MOVED,
        DIVERTED
    }

    /**
     * Its last good line.
     *
     * @param pass the latest pass that brought or confirmed it
     * @param words the line that has its words: this one, or its original's if the words of a copy were left out
     * @param source the line whose words it repeats: this one, or for a copy its original's line at that time
     * @param original its {@code duplicate_of}, or the empty string
     * @param canonical the URL that it names as its own, or the empty string
     * @param isPage it is a page or a document, and not a file such as an image
     * @param unrendered it has only the server's HTML, as rendering failed
     */
    record Content(
            long line,
            long pass,
            long words,
            long source,
            String original,
            String canonical,
            boolean noindex,
            boolean isPage,
            boolean unrendered) {
        private Content repeating(long other) {
            return new Content(
                    line, pass, words == NONE ? other : words, other, original, canonical, noindex, isPage, unrendered);
        }

        private Content confirmedIn(long laterPass) {
            return new Content(line, laterPass, words, source, original, canonical, noindex, isPage, unrendered);
        }
    }

    /** Returns the state of a URL before its first line. */
    static UrlState unseen(String key, PageRecord first) {
        return new UrlState(key, first.url(), false, first.offset(), NONE, Answer.FAILED, NONE, "", null);
    }

    /**
     * Returns the state after one more line.
     *
     * @param original the state of the line's {@code duplicate_of}, if it has one
     */
    UrlState after(PageRecord line, boolean isOwn, @Nullable UrlState original) {
        Answer next = answerOf(line);
        Content kept = switch (next) {
            case GOOD ->
                content != null && line.status() == 304 ? content.confirmedIn(line.pass()) : contentOf(line, original);
            case GONE, MOVED -> null;
            case FAILED, DIVERTED -> content;
        };
        String target = switch (next) {
            case MOVED, DIVERTED -> String.valueOf(line.location());
            case FAILED -> location;
            case GOOD, GONE -> "";
        };
        long words = kept != null && kept.words == line.offset() ? line.offset() : lastWords;
        return new UrlState(key, line.url(), isOwn, first, line.offset(), next, words, target, kept);
    }

    /** Returns the same URL, once its temporary redirect has turned out to be a move. */
    UrlState moved() {
        return new UrlState(key, url, own, first, latest, Answer.MOVED, lastWords, location, null);
    }

    /** Returns whether it is a copy whose original has had no words so far. */
    boolean lacksSource() {
        return content != null && content.source == NONE;
    }

    UrlState withSource(long line) {
        return new UrlState(
                key,
                url,
                own,
                first,
                latest,
                answer,
                lastWords,
                location,
                requireNonNull(content).repeating(line));
    }

    boolean isStale() {
        return content != null && answer != Answer.GOOD;
    }

    /** Returns whether it is a page of the crawl's own that has content. */
    boolean isLive() {
        return own && content != null && content.isPage;
    }

    private Answer answerOf(PageRecord line) {
        if (line.isBlank() && content != null && content.isPage) {
            return Answer.FAILED;
        }
        // The server's HTML is better than nothing, but does not replace a page that was rendered well.
        boolean isBestSoFar = line.renderError() != null && (content == null || content.unrendered);
        if (line.isGood() || isBestSoFar || (line.status() == 304 && content != null && !line.isFailed())) {
            return Answer.GOOD;
        }
        if (line.location() != null && !line.isFailed()) {
            return line.status() == 301 || line.status() == 308 ? Answer.MOVED : Answer.DIVERTED;
        }
        return line.isGone() ? Answer.GONE : Answer.FAILED;
    }

    private static Content contentOf(PageRecord line, @Nullable UrlState original) {
        boolean isCopy = line.duplicateOf() != null;
        long source = !isCopy ? line.offset() : original == null ? NONE : original.lastWords;
        return new Content(
                line.offset(),
                line.pass(),
                line.hasText() ? line.offset() : source,
                source,
                line.text(Field.DUPLICATE_OF),
                line.text(Field.CANONICAL),
                line.noindex(),
                line.isHtml() || line.hasText() || isCopy,
                line.renderError() != null);
    }

    Object[] toRow() {
        List<Object> row = new ArrayList<>(List.of(key, url, own, first, latest, answer, lastWords, location));
        if (content != null) {
            row.addAll(List.of(
                    content.line,
                    content.pass,
                    content.words,
                    content.source,
                    content.original,
                    content.canonical,
                    content.noindex,
                    content.isPage,
                    content.unrendered));
        }
        return row.toArray();
    }

    static UrlState fromRow(List<String> row) {
        Iterator<String> cells = row.iterator();
        LongSupplier number = () -> Long.parseLong(cells.next());
        BooleanSupplier flag = () -> Boolean.parseBoolean(cells.next());
        return new UrlState(
                cells.next(),
                cells.next(),
                flag.getAsBoolean(),
                number.getAsLong(),
                number.getAsLong(),
                Answer.valueOf(cells.next()),
                number.getAsLong(),
                cells.next(),
                !cells.hasNext()
                        ? null
                        : new Content(
                                number.getAsLong(),
                                number.getAsLong(),
                                number.getAsLong(),
                                number.getAsLong(),
                                cells.next(),
                                cells.next(),
                                flag.getAsBoolean(),
                                flag.getAsBoolean(),
                                flag.getAsBoolean()));
    }
}
