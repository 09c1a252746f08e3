package dev.bloomcrawl.output.site;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@link UrlState} of every URL, kept on disk. */
final class UrlStates {
    private static final int MOST_REDIRECTS = 20;

    private final CrawlRecords records;
    private final TextTable states;

    /** By the keys of an original and its copy: a copy whose line came before any words of the original. */
    private final TextTable earlyCopies;

    private boolean hasEarlyCopies;

    UrlStates(CrawlRecords records, ScratchTable table) {
        this.records = records;
        this.states = new TextTable(table, "url");
        this.earlyCopies = new TextTable(table, "early");
    }

    /** Takes in the next line of the file, and returns the state of its URL after it. */
    UrlState add(PageRecord line) {
        String key = keyOf(line.url());
        UrlState before = line.pass() == 1 ? null : byKey(key);
        boolean own =
                records.policy.isOwn(QueuedUrl.of(WebUrl.restore(line.url()), QueuedUrl.Kind.PAGE, line.depth(), null))
                        && records.policy.keeps(line.url());
        UrlState after = requireNonNullElse(before, UrlState.unseen(key, line))
                .after(line, own, line.duplicateOf() == null ? null : of(line.duplicateOf()));
        states.put(key, after.toRow());
        if (line.duplicateOf() != null && after.lacksSource()) {
            earlyCopies.put(TextTable.join(keyOf(line.duplicateOf()), key), key);
            hasEarlyCopies = true;
        } else if (hasEarlyCopies && after.lastWords() == line.offset()) {
            earlyCopies.forEach(TextTable.join(key, ""), row -> {
                UrlState copy = requireNonNull(byKey(row.get(0)));
                if (copy.lacksSource()) {
                    states.put(copy.key(), copy.withSource(line.offset()).toRow());
                }
            });
        }
        return after;
    }

    /**
     * Judges the temporary redirects of pages that had content, once all lines are in. Sites use them for a move, but
     * also to send a visitor to a login or to a notice of maintenance. It is a move if the same page is at the other
     * end, or if that end is gone.
     */
    void settleTemporaryRedirects() {
        forEach(state -> {
            UrlState end = state.content() == null || state.location().isEmpty() ? null : endOf(state.location());
            if (end != null
                    && !end.key().equals(state.key())
                    && (end.answer() == UrlState.Answer.GONE || isSamePage(state, end))) {
                states.put(state.key(), state.moved().toRow());
            }
        });
    }

    String keyOf(String url) {
        return records.fingerprint(url).hex();
    }

    @Nullable
    UrlState of(String url) {
        return byKey(keyOf(url));
    }

    @Nullable
    UrlState byKey(String key) {
        List<String> row = states.get(key);
        return row == null ? null : UrlState.fromRow(row);
    }

    /** Returns the URL at which a URL's redirects end. One that still has content is an end. */
    String follow(String first) {
        String url = first;
        for (int hops = 0; hops < MOST_REDIRECTS; hops++) {
            UrlState state = of(url);
            if (state == null || state.content() != null || state.location().isEmpty()) {
                break;
            }
            url = state.location();
        }
        return url;
    }

    @Nullable
    UrlState endOf(String url) {
        return of(follow(url));
    }

    void forEach(Consumer<UrlState> visitor) {
        states.forEach("", row -> visitor.accept(UrlState.fromRow(row)));
    }

    /** Returns the words of a line, which may be {@link UrlState#NONE}. */
    Words wordsAt(long line) {
        return new Words(line == UrlState.NONE ? PageRecord.NONE : records.wholeLineAt(line));
    }

    private boolean isSamePage(UrlState old, UrlState end) {
        if (end.content() == null) {
            return false;
        }
        Words before = wordsAt(requireNonNull(old.content()).words());
        Words now = wordsAt(end.content().words());
        return before.title().isEmpty() ? before.isSameAs(now) : before.title().equals(now.title());
    }
}
