package dev.bloomcrawl.output.site;

import static dev.bloomcrawl.output.site.SiteEntry.Omissions.everywhere;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers "what does this site hold now?" for every export, for {@code markdown/} and for {@code changes}. It reads
 * the committed lines of all passes once, and keeps what they add up to on disk. For one thread.
 *
 * <p>Two things hold. Only proof removes a page's content, by {@link UrlState}. And whatever is left out in favour of
 * another page, that page is in, by {@link Groups}.
 */
public final class CurrentSite implements AutoCloseable {
    public final CrawlRecords records;
    private final ScratchTable table;
    private final UrlStates states;
    private final Canonicals canonicals;
    private final Groups groups;

    /** Takes an empty folder for its table. */
    public CurrentSite(CrawlRecords records, Path scratch) throws IOException {
        this.records = records;
        table = new ScratchTable(scratch);
        try {
            states = new UrlStates(records, table);
            records.forEachLine(states::add);
            states.settleTemporaryRedirects();
            canonicals = new Canonicals(states, table);
            groups = new Groups(states, canonicals, table);
        } catch (RuntimeException e) {
            table.close();
            throw e;
        }
    }

    /** Visits the lines of all passes, and how each left the words of its URL. */
    public static void replay(CrawlRecords records, Path scratch, BiConsumer<PageRecord, Revision> visitor) {
        try (ScratchTable table = new ScratchTable(scratch)) {
            UrlStates states = new UrlStates(records, table);
            records.forEachLine(line -> {
                long before = wordsOf(states.of(line.url()));
                visitor.accept(line, new Revision(line.offset(), before, wordsOf(states.add(line))));
            });
        }
    }

    /** Returns each URL once, in the order of their latest lines. The caller closes the stream. */
    public Stream<SiteEntry> entries() {
        return records.lines(Detail.WHOLE).mapMulti((line, next) -> {
            UrlState state = requireNonNull(states.of(line.url()));
            if (state.latest() == line.offset()) {
                next.accept(entryOf(state, line));
            }
        });
    }

    public void forEach(Consumer<SiteEntry> visitor) {
        try (Stream<SiteEntry> entries = entries()) {
            entries.forEach(visitor);
        }
    }

    /** Returns the page at which a URL's redirects end, or null if that has no line. */
    public @Nullable SiteEntry pageAt(String url) {
        UrlState end = states.endOf(url);
        return end == null ? null : entryOf(end, records.wholeLineAt(end.latest()));
    }

    /** Visits the path of each Markdown file that was written for a page, and that no longer holds the words of one. */
    public void forEachObsoleteMarkdownFile(Consumer<String> visitor) throws IOException {
        TextTable inUse = new TextTable(table, "markdown");
        states.forEach(state -> {
            long words = state.content() == null ? UrlState.NONE : wordsOf(state.isLive() ? holderOf(state) : state);
            PageRecord line = words == UrlState.NONE ? null : records.lineAt(words);
            if (line != null) {
                // A page that is now fetched without Markdown keeps whatever file it has.
                inUse.put(
                        line.has(Field.MARKDOWN_FILE) ? line.text(Field.MARKDOWN_FILE) : states.keyOf(line.url()), "");
            }
        });
        records.forEachLine(line -> {
            String file = line.text(Field.MARKDOWN_FILE);
            if (!file.isEmpty() && inUse.get(file) == null && inUse.get(states.keyOf(line.url())) == null) {
                visitor.accept(file);
            }
        });
    }

    @Override
    public void close() {
        table.close();
    }

    private static long wordsOf(@Nullable UrlState state) {
        return state == null || state.content() == null
                ? UrlState.NONE
                : state.content().words();
    }

    /** Returns the page whose line has a live page's words. */
    private UrlState holderOf(UrlState page) {
        return wordsOf(page) == requireNonNull(page.content()).line() ? page : groups.originalOf(page);
    }

    private SiteEntry entryOf(UrlState state, PageRecord latest) {
        WebUrl plain = records.policy.withoutIgnoredParameters(WebUrl.restore(state.url()));
        String address = plain == null ? state.url() : plain.toString();
        UrlState.Content content = state.content();
        if (content == null) {
            return new SiteEntry(
                    latest.with(Field.AUDIT, null),
                    address,
                    state.own(),
                    state.location(),
                    List.of(),
                    everywhere(reasonForAbsence(state)));
        }
        PageRecord good = content.line() == state.latest() ? latest : records.wholeLineAt(content.line());
        PageRecord page = good.taking(field -> field.kind == Field.Kind.REQUEST, latest)
                .with(Field.AUDIT, null)
                .with(Field.STALE, state.isStale())
                .with(Field.CONTENT_PASS, state.isStale() ? content.pass() : null);
        if (!state.isLive()) {
            return new SiteEntry(
                    page,
                    address,
                    state.own(),
                    "",
                    List.of(good),
                    everywhere(state.own() ? Omission.NOT_A_PAGE : Omission.NOT_OWN));
        }
        UrlState original = groups.originalOf(state);
        UrlState chosen = groups.chosenCopy(state);
        long words = wordsOf(holderOf(state));
        PageRecord borrowed = words == content.line() || words == UrlState.NONE ? null : savedLineAt(words);
        List<PageRecord> saved = borrowed != null && original.equals(state) ? List.of(good, borrowed) : List.of(good);
        String forward = original.equals(state) ? "" : original.url();
        if (!chosen.equals(state)) {
            return new SiteEntry(
                    page.with(Field.DUPLICATE_OF, chosen.url()),
                    address,
                    true,
                    forward,
                    saved,
                    everywhere(Omission.COPY));
        }
        if (words == UrlState.NONE) {
            return new SiteEntry(page, address, true, forward, saved, everywhere(Omission.ORIGINAL_LOST));
        }
        PageRecord whole = page.with(Field.DUPLICATE_OF, null)
                .taking(field -> field.isContent() || field == Field.MARKDOWN_FILE, requireNonNullElse(borrowed, page));
        return new SiteEntry(whole, address, true, forward, saved, omissionsOf(state, new Words(whole)));
    }

    /** Returns another URL's line, without the names of its files if a later line of that URL has replaced them. */
    private PageRecord savedLineAt(long offset) {
        PageRecord line = records.wholeLineAt(offset);
        return requireNonNull(states.of(line.url())).lastWords() == offset
                ? line
                : line.without(Set.of(Field.FILE, Field.RENDERED_FILE, Field.MARKDOWN_FILE)::contains);
    }

    /** Canonical URLs are often careless, so a page that has words of its own keeps them in the exports of content. */
    private SiteEntry.Omissions omissionsOf(UrlState page, Words words) {
        UrlState listed = groups.listed(page);
        boolean isAlias = !listed.equals(page);
        Omission fromContent = isAlias && !words.addsTo(states.wordsAt(wordsOf(holderOf(listed))))
                ? Omission.COPY
                : canonicals.isSingledOut(page) ? Omission.NOINDEX : null;
        Omission fromLists = requireNonNull(page.content()).noindex()
                ? Omission.NOINDEX
                : isAlias || canonicals.belongsElsewhere(page) ? Omission.OTHER_CANONICAL : null;
        return new SiteEntry.Omissions(null, fromContent, fromLists);
    }

    private static Omission reasonForAbsence(UrlState state) {
        if (!state.own()) {
            return Omission.NOT_OWN;
        }
        return state.answer() == UrlState.Answer.GONE
                ? Omission.GONE
                : state.location().isEmpty() ? Omission.FAILED : Omission.REDIRECT;
    }
}
