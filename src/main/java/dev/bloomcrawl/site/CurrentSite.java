package dev.bloomcrawl.site;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.output.PageLine;
import dev.bloomcrawl.store.ScratchTable;
import dev.bloomcrawl.store.TextTable;
import dev.bloomcrawl.url.WebUrl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers "what does this site hold now?" for every export, for {@code markdown/} and for {@code changes}. It reads
 * the committed lines of all passes once, and keeps what they add up to on disk. For one thread.
 *
 * <p>Two things hold. Only proof removes a page's content, by {@link UrlState}. And whatever is left out in favour of
 * another page, that page is in, by {@link Groups}.
 */
public final class CurrentSite implements AutoCloseable {
    /** Hears a line, with the fields that held its URL's words before and after it. They are read when asked for. */
    public interface LineListener {
        void hear(PageLine line, Supplier<Map<String, Object>> before, Supplier<Map<String, Object>> after);
    }

    /** The fields that describe one request. All others describe a page's content. */
    private static final Set<String> OF_A_REQUEST = Set.of(
            "url",
            "depth",
            "referrer",
            "status",
            "error",
            "error_detail",
            "location",
            "challenge",
            "render_error",
            "fetched_at",
            "elapsed_ms",
            "attempts",
            "pass",
            "change");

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
        } catch (IOException | RuntimeException e) {
            table.close();
            throw e;
        }
    }

    /** Goes through the lines of all passes, and tells how each left the words of its URL. */
    public static void replay(CrawlRecords records, Path scratch, LineListener listener) throws IOException {
        try (ScratchTable table = new ScratchTable(scratch)) {
            UrlStates states = new UrlStates(records, table);
            records.forEachLine(line -> {
                UrlState before = states.of(line.url());
                UrlState after = states.add(line);
                listener.hear(
                        line,
                        () -> states.wordsAt(wordsOf(before)).line(),
                        () -> states.wordsAt(wordsOf(after)).line());
            });
        }
    }

    /** Visits each URL once, in the order of their latest lines. Only one is in memory at a time. */
    public void forEach(Consumer<CurrentPage> visitor) throws IOException {
        records.forEachWholeLine((fields, offset) -> {
            UrlState state = requireNonNull(states.of(String.valueOf(fields.get("url"))));
            if (state.latest() == offset) {
                visitor.accept(pageOf(state, fields));
            }
        });
    }

    /** Returns the page at which a URL's redirects end, or null if that has no line. */
    public @Nullable CurrentPage pageAt(String url) {
        UrlState end = states.endOf(url);
        return end == null ? null : pageOf(end, records.wholeLineAt(end.latest()));
    }

    /** Visits the path of each Markdown file that was written for a page, and that no longer holds the words of one. */
    public void forEachObsoleteMarkdownFile(Consumer<String> visitor) throws IOException {
        TextTable inUse = new TextTable(table, "markdown");
        states.forEach(state -> {
            long words = state.content() == null ? UrlState.NONE : wordsOf(state.isLive() ? holderOf(state) : state);
            PageLine line = words == UrlState.NONE ? null : records.lineAt(words);
            if (line != null) {
                // A page that is now fetched without Markdown keeps whatever file it has.
                inUse.put(requireNonNullElse(line.markdownFile(), states.keyOf(line.url())), "");
            }
        });
        records.forEachLine(line -> {
            String file = line.markdownFile();
            if (file != null && inUse.get(file) == null && inUse.get(states.keyOf(line.url())) == null) {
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

    private CurrentPage pageOf(UrlState state, Map<String, Object> latest) {
        WebUrl plain = records.policy.withoutIgnoredParameters(WebUrl.restore(state.url()));
        String address = plain == null ? state.url() : plain.toString();
        UrlState.Content content = state.content();
        latest.remove("audit");
        if (content == null) {
            return new CurrentPage(
                    latest,
                    address,
                    state.own(),
                    state.location(),
                    List.of(),
                    CurrentPage.Omissions.everywhere(reasonForAbsence(state)));
        }
        Map<String, Object> good = content.line() == state.latest() ? latest : records.wholeLineAt(content.line());
        Map<String, Object> fields = new LinkedHashMap<>(good);
        fields.remove("audit");
        latest.forEach((name, value) -> fields.compute(name, (same, old) -> OF_A_REQUEST.contains(name) ? value : old));
        if (state.isStale()) {
            fields.keySet().removeIf(name -> OF_A_REQUEST.contains(name) && !latest.containsKey(name));
            fields.put("stale", true);
            fields.put("content_pass", content.pass());
        }
        if (!state.isLive()) {
            return new CurrentPage(
                    fields,
                    address,
                    state.own(),
                    "",
                    List.of(good),
                    CurrentPage.Omissions.everywhere(state.own() ? Omission.NOT_A_PAGE : Omission.NOT_OWN));
        }
        UrlState original = groups.originalOf(state);
        UrlState chosen = groups.chosenCopy(state);
        long words = wordsOf(holderOf(state));
        List<Map<String, Object>> saved = new ArrayList<>(List.of(good));
        if (original.equals(state) && words != content.line() && words != UrlState.NONE) {
            saved.add(savedLineAt(words));
        }
        String forward = original.equals(state) ? "" : original.url();
        if (!chosen.equals(state)) {
            fields.put("duplicate_of", chosen.url());
            return new CurrentPage(
                    fields, address, true, forward, saved, CurrentPage.Omissions.everywhere(Omission.COPY));
        }
        if (words == UrlState.NONE) {
            return new CurrentPage(
                    fields, address, true, forward, saved, CurrentPage.Omissions.everywhere(Omission.ORIGINAL_LOST));
        }
        fields.remove("duplicate_of");
        if (words != content.line()) {
            Map<String, Object> borrowed = savedLineAt(words);
            borrowed.keySet().retainAll(Words.FIELDS);
            fields.putAll(borrowed);
        }
        return new CurrentPage(fields, address, true, forward, saved, omissionsOf(state, new Words(fields)));
    }

    /** Returns another URL's line, without the names of its files if a later line of that URL has replaced them. */
    private Map<String, Object> savedLineAt(long offset) {
        Map<String, Object> line = records.wholeLineAt(offset);
        if (requireNonNull(states.of(String.valueOf(line.get("url")))).lastWords() != offset) {
            line.keySet().removeAll(Set.of("file", "rendered_file", "markdown_file"));
        }
        return line;
    }

    /** Canonical URLs are often careless, so a page that has words of its own keeps them in the exports of content. */
    private CurrentPage.Omissions omissionsOf(UrlState page, Words words) {
        UrlState listed = groups.listed(page);
        boolean isAlias = !listed.equals(page);
        Omission fromContent = canonicals.isSingledOut(page)
                ? Omission.NOINDEX
                : isAlias && !words.addsTo(states.wordsAt(wordsOf(holderOf(listed)))) ? Omission.COPY : null;
        Omission fromLists = requireNonNull(page.content()).noindex()
                ? Omission.NOINDEX
                : isAlias || canonicals.belongsElsewhere(page) ? Omission.OTHER_CANONICAL : null;
        return new CurrentPage.Omissions(null, fromContent, fromLists);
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
