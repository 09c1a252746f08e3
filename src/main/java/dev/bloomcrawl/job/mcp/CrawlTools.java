package dev.bloomcrawl.job.mcp;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.feature.search.Hit;
import dev.bloomcrawl.feature.search.Search;
import dev.bloomcrawl.job.engine.UrlExplanation;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.export.PageChunk;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.output.site.Omission;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The answers that an assistant can get from some crawls, as text in {@linkplain Paging pages}. A question that has no answer throws
 * a {@link ConfigException} that says why. For one thread at a time.
 */
public final class CrawlTools implements AutoCloseable {
    /** No page was asked for. */
    static final int ANY_PAGE = 0;

    private static final int HITS_PER_PAGE = 10;

    private final Resources resources = new Resources();
    private final List<FreshSite> sites = new ArrayList<>();
    private final Search search;
    private final Function<CrawlRecords, List<String>> summary;

    /** Takes the crawls, and what gives the lines of the command {@code status} for one. */
    public CrawlTools(List<CrawlDirectory> crawls, Function<CrawlRecords, List<String>> summary) throws IOException {
        this.summary = summary;
        search = resources.own(new Search(crawls, pages -> {}));
        crawls.forEach(crawl -> sites.add(resources.own(new FreshSite(crawl))));
    }

    String search(String query, int page) throws IOException {
        int number = Math.min(Math.max(1, page), Search.MOST_HITS / HITS_PER_PAGE + 1);
        Search.Result result = search.find(query, number * HITS_PER_PAGE + 1);
        List<String> lines = new ArrayList<>(result.gaps());
        List<Hit> hits =
                result.hits().stream().skip((number - 1L) * HITS_PER_PAGE).toList();
        hits.stream().limit(HITS_PER_PAGE).map(Hit::lines).forEach(lines::addAll);
        if (hits.isEmpty()) {
            lines.add("Nothing " + (number > 1 ? "more " : "")
                    + "matches in the crawl. The site may still have it: status says what the crawl lacks.");
        }
        return Paging.cut(String.join("\n", lines)) + (hits.size() > HITS_PER_PAGE ? Paging.more(number) : "");
    }

    String readPage(String url, int page) throws IOException {
        List<String> reasons = new ArrayList<>();
        for (FreshSite fresh : sites) {
            CurrentSite site = fresh.get();
            WebUrl parsed = UrlExplanation.meaningOf(site.records, url);
            SiteEntry entry = site.pageAt(parsed.toString());
            entry = entry != null && entry.omissions().fromArchives() == Omission.COPY
                    ? site.pageAt(entry.record().text(Field.DUPLICATE_OF))
                    : entry;
            if (entry != null
                    && entry.omissions().fromArchives() == null
                    && entry.record().hasText()) {
                return read(entry, url, page);
            }
            reasons.addAll(UrlExplanation.of(site.records, url));
            if (entry != null && entry.record().isGood()) {
                reasons.add("  no text of it was kept; that takes --markdown, and for a PDF output.documents");
            }
        }
        throw new ConfigException("The crawl has no text of this URL.\n" + String.join("\n", reasons));
    }

    String listPages(String match, int page) throws IOException {
        String wanted = match.toLowerCase(Locale.ROOT);
        try (Resources open = new Resources()) {
            Stream<String> lines = Stream.empty();
            for (FreshSite site : sites) {
                lines = Stream.concat(
                        lines,
                        open.own(pagesOf(site.get()))
                                .map(entry ->
                                        entry.address() + " " + entry.record().title()));
            }
            String answer = Paging.page(
                    lines.filter(line -> line.toLowerCase(Locale.ROOT).contains(wanted)), Math.max(1, page));
            return answer.isEmpty() ? "No page of the crawl matches. status says what the crawl lacks." : answer;
        }
    }

    String status(int page) throws IOException {
        List<String> lines = new ArrayList<>();
        for (FreshSite fresh : sites) {
            CurrentSite site = fresh.get();
            Settings.Scope scope = site.records.settings().scope();
            lines.add("The crawl " + fresh.directory.root() + " began at " + site.records.firstSeed()
                    + ", with scope.mode "
                    + scope.mode().name().toLowerCase(Locale.ROOT) + "."
                    + (scope.keep().isEmpty() ? "" : " It keeps only the pages that match " + scope.keep() + "."));
            lines.add(ageOf(site));
            lines.addAll(summary.apply(site.records));
            lines.add("");
        }
        return Paging.page(lines.stream(), Math.max(1, page));
    }

    @Override
    public void close() {
        resources.close();
    }

    private static Stream<SiteEntry> pagesOf(CurrentSite site) {
        return site.entries().filter(entry -> entry.omissions().fromContent() == null);
    }

    private static String ageOf(CurrentSite site) {
        LongSummaryStatistics fetched;
        try (Stream<SiteEntry> pages = pagesOf(site)) {
            fetched =
                    pages.mapToLong(entry -> confirmedAt(entry).toEpochMilli()).summaryStatistics();
        }
        return fetched.getCount() == 0
                ? "It holds no page."
                : "It holds " + Figures.count(fetched.getCount(), "page") + ", last fetched between "
                        + when(Instant.ofEpochMilli(fetched.getMin())) + " and "
                        + when(Instant.ofEpochMilli(fetched.getMax())) + ".";
    }

    /** A stale page's latest request failed, so it says nothing of the content's age. */
    private static Instant confirmedAt(SiteEntry entry) {
        return (entry.record().isStale() ? entry.saved().get(0) : entry.record()).fetchedAt();
    }

    private static String when(Instant time) {
        Duration age = Duration.between(time, Instant.now());
        return time.truncatedTo(ChronoUnit.SECONDS) + " ("
                + (age.toDays() > 1 ? Figures.count(age.toDays(), "day") : Figures.count(age.toHours(), "hour"))
                + " ago)";
    }

    private static String read(SiteEntry entry, String url, int page) {
        PageRecord record = entry.record();
        List<String> lines = new ArrayList<>(
                List.of("URL: " + entry.address(), "Title: " + record.title(), "Fetched: " + when(confirmedAt(entry))));
        if (record.isStale()) {
            lines.add("This is an earlier version, as the latest request got " + record.outcome() + ".");
        }
        if (record.isTruncated() || record.renderError() != null) {
            lines.add("The crawl could read only a part of this page.");
        }
        lines.add("");
        int top = lines.size();
        lines.addAll((record.has(Field.MARKDOWN) ? record.markdown() : record.text())
                .lines()
                .toList());
        return Paging.page(
                lines.stream(),
                page != ANY_PAGE
                        ? page
                        : Paging.pageOfLast(lines.stream().limit(lineOfSection(entry, url, lines, top) + 1L)));
    }

    /** Returns the line at which the section with a URL's anchor starts, or zero if there is none. */
    private static int lineOfSection(SiteEntry entry, String url, List<String> lines, int top) {
        int hash = url.endsWith("#") ? -1 : url.indexOf('#');
        int line = top;
        for (PageChunk section : hash < 0 ? List.<PageChunk>of() : PageChunk.of(entry, Integer.MAX_VALUE)) {
            line += Math.max(
                    0,
                    lines.subList(line, lines.size())
                            .indexOf(section.markdown().lines().findFirst().orElse("")));
            if (section.url().endsWith(url.substring(hash))
                    || section.url().endsWith(PageChunk.withAnchor("", url.substring(hash + 1)))) {
                return line;
            }
            line = Math.min(line + 1, lines.size());
        }
        return 0;
    }
}
