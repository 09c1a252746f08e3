package dev.bloomcrawl.report;

import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.output.Csv;
import dev.bloomcrawl.output.PageLine;
import dev.bloomcrawl.report.BrokenLinks.Fault;
import dev.bloomcrawl.store.FetchHistory;
import dev.bloomcrawl.store.ScratchTable;
import dev.bloomcrawl.store.Totals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The findings of a crawl, from three passes over its pages. Memory holds only the rows that are shown. */
final class Audit {
    static final int ROWS = 200;
    static final int DEEPEST = 15;
    private static final int EXTREMES = 20;

    /** A page and one figure of it. */
    record Measured(String url, long figure) {}

    /** A redirect's hops, each a status and a URL. The last has no status if it was not fetched. */
    record Chain(List<Measured> hops) {}

    final CrawlRecords records;
    final Map<String, Long> statuses = new TreeMap<>();
    final long[] depths = new long[DEEPEST + 1];
    final TopItems<Measured> slowest = new TopItems<>(EXTREMES, Comparator.comparingLong(Measured::figure));
    final TopItems<Measured> largest = new TopItems<>(EXTREMES, Comparator.comparingLong(Measured::figure));
    final TopItems<Chain> chains =
            new TopItems<>(ROWS, Comparator.comparingInt(chain -> chain.hops().size()));
    final TopItems<PageLine> changes =
            new TopItems<>(ROWS, Comparator.comparing(PageLine::url).reversed());
    final TopItems<String> unlinked = new TopItems<>(ROWS, Comparator.<String>reverseOrder());
    final TopItems<Map.Entry<String, String>> parked =
            new TopItems<>(ROWS, Map.Entry.<String, String>comparingByKey().reversed());
    final RepeatedValues titles;
    final RepeatedValues contents;
    final BrokenLinks broken;
    long urls;

    /** The URLs that are queued, but for those that count as broken. */
    long unfinished;

    Audit(CrawlRecords records, ScratchTable table, Csv csv) throws IOException {
        this.records = records;
        titles = new RepeatedValues(table, "title");
        contents = new RepeatedValues(table, "content");
        broken = new BrokenLinks(records, table, csv);
        records.forEachParked((origin, cause) -> parked.add(Map.entry(origin, cause)));
        unfinished = records.status().totals().queued();
        records.forEachUnreachable((entry, cause) -> {
            unfinished--;
            broken.add(entry.url().toString(), new Fault("", "the host is parked: " + cause, ""));
        });
        records.forEachPage(this::count);
        records.forEachPage(this::collect);
        if (!broken.isEmpty()) {
            records.forEachPage((page, visit) -> broken.settle(page.url(), page.referrer()));
            records.forEachUnreachable(
                    (entry, cause) -> broken.settle(entry.url().toString(), entry.referrer()));
        }
    }

    private void count(PageLine page, FetchHistory visit) {
        urls++;
        statuses.merge(Objects.requireNonNullElse(page.error(), Integer.toString(page.status())), 1L, Long::sum);
        depths[Math.min(DEEPEST, page.depth())]++;
        if (page.status() != 0) {
            slowest.add(new Measured(page.url(), page.elapsedMillis()));
        }
        if (page.length() > 0) {
            largest.add(new Measured(page.url(), page.length()));
        }
        if (page.isChangeOf(records.status().totals().get(Totals.Count.RECRAWLS) + 1)) {
            changes.add(page);
        }
        if (records.isOnlyListed(page.url())) {
            unlinked.add(page.url());
        }
        if (isContent(page)) {
            contents.count(Long.toHexString(visit.digest()));
            if (page.title() != null) {
                titles.count(page.title());
            }
        }
        if (page.isBroken() || page.location() != null) {
            follow(page);
        }
    }

    private void follow(PageLine first) {
        List<Measured> hops = new ArrayList<>(List.of(new Measured(first.url(), first.status())));
        PageLine last = first;
        boolean loops = false;
        while (last != null && !last.isBroken() && last.location() != null && !loops) {
            String target = last.location();
            last = records.page(target);
            loops = hops.size() > 20 || hops.stream().anyMatch(hop -> hop.url().equals(target));
            hops.add(new Measured(target, last == null ? 0 : last.status()));
        }
        String end = hops.size() == 1 ? "" : hops.get(hops.size() - 1).url();
        if (last != null && last.isBroken()) {
            broken.add(
                    first.url(),
                    new Fault(last.status() == 0 ? "" : Integer.toString(last.status()), last.outcome(), end));
        } else if (loops && last != null && last.location() != null) {
            broken.add(
                    first.url(), new Fault(Integer.toString(last.status()), "the redirects go round in a circle", end));
        } else if (last == null) {
            broken.addIfBroken(first.url(), end);
        }
        if (first.location() != null && !isReachedByRedirect(first)) {
            chains.add(new Chain(hops));
        }
    }

    private boolean isReachedByRedirect(PageLine page) {
        PageLine referrer = page.referrer() == null ? null : records.page(page.referrer());
        return referrer != null && referrer.location() != null;
    }

    private void collect(PageLine page, FetchHistory visit) {
        if (isContent(page)) {
            contents.collect(
                    Long.toHexString(visit.digest()),
                    Objects.requireNonNullElse(page.title(), "(no title)"),
                    page.url());
            if (page.title() != null) {
                titles.collect(page.title(), page.title(), page.url());
            }
        }
        if (page.links() != null && page.status() < 400 && !broken.isEmpty()) {
            broken.search(page, page.links());
        }
    }

    private static boolean isContent(PageLine page) {
        return page.isHtml() && page.status() / 100 == 2 && !page.isBroken() && !page.truncated();
    }
}
