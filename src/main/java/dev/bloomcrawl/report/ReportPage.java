package dev.bloomcrawl.report;

import static dev.bloomcrawl.output.Figures.count;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.inspect.CrawlStatus;
import dev.bloomcrawl.output.Figures;
import dev.bloomcrawl.store.Change;
import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.SkipReason;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Lays an audit out as one page that needs nothing else: no script, font or image. */
final class ReportPage {
    private final Audit audit;
    private final Totals totals;
    private final List<Html> tiles = new ArrayList<>();
    private final List<Html> sections = new ArrayList<>();

    ReportPage(Audit audit) {
        this.audit = audit;
        this.totals = audit.records.status().totals();
    }

    String write(String name) throws IOException {
        tile("", "URLs", audit.urls, "");
        addBroken();
        addChanges();
        addLearned();
        section(
                "redirects",
                "Redirect chains",
                audit.chains,
                "The longest first.",
                List.of("Redirects", "Chain"),
                chain -> List.of(
                        number(chain.hops().size() - 1L),
                        Html.join(chain.hops().stream()
                                .map(hop -> Html.of(
                                        "<div>%s %s</div>",
                                        badge(hop.figure() == 0 ? "not fetched" : "" + hop.figure()),
                                        Html.link(hop.url()))))));
        section(
                "titles",
                "Repeated titles",
                audit.titles.groups,
                "The most repeated first.",
                List.of("Pages", "Title", "Among them"),
                ReportPage::groupRow);
        section(
                "same",
                "Same content",
                audit.contents.groups,
                "Pages whose bytes are the same.",
                List.of("Pages", "Title", "Among them"),
                ReportPage::groupRow);
        section(
                "unlinked",
                "Only in a sitemap",
                audit.unlinked,
                "No page that was crawled links to these.",
                List.of("Page"),
                url -> List.of(Html.link(url)));
        section(
                "parked",
                "Parked hosts",
                audit.parked,
                "Their URLs are still queued.",
                List.of("Host", "Cause"),
                host -> List.of(Html.text(host.getKey()), Html.text(host.getValue())));
        table(
                "slowest",
                "Slowest",
                "From the request to the last byte.",
                List.of("Time", "URL"),
                audit.slowest.greatestFirst().stream()
                        .map(page -> List.of(
                                Html.of("<span class=n>%s ms</span>", count(page.figure())), Html.link(page.url())))
                        .toList());
        table(
                "largest",
                "Largest",
                "After decoding.",
                List.of("Size", "URL"),
                audit.largest.greatestFirst().stream()
                        .map(page -> List.of(
                                Html.of("<span class=n>%s</span>", Figures.bytes(page.figure())),
                                Html.link(page.url())))
                        .toList());
        table(
                "skipped",
                "Skipped",
                "A URL counts once for each page that links to it. The why command tells about any one.",
                List.of("Links", "Reason"),
                Stream.of(SkipReason.values())
                        .filter(reason -> totals.skipped(reason) > 0)
                        .map(reason -> List.of(number(totals.skipped(reason)), Html.text(reason.description())))
                        .toList());
        String template = IOUtils.resourceToString("/dev/bloomcrawl/report/report.html", UTF_8);
        return Html.of(
                        template,
                        name,
                        name,
                        subtitle(),
                        Html.join(tiles.stream()),
                        chart(audit.statuses, true),
                        chart(depths(), false),
                        Html.join(sections.stream()))
                .markup();
    }

    private String subtitle() {
        long pass = totals.get(Count.RECRAWLS) + 1;
        return "Written " + Instant.now().truncatedTo(ChronoUnit.SECONDS) + "."
                + (pass == 1
                        ? ""
                        : " Pass " + pass + ": "
                                + Stream.of(Change.values())
                                        .map(change -> count(totals.get(change.count)) + " " + change.label())
                                        .collect(joining(", "))
                                + ".")
                + (audit.unfinished == 0
                        ? ""
                        : " The crawl is not complete, with " + Figures.count(audit.unfinished, "URL")
                                + " still queued.");
    }

    private void addBroken() {
        BrokenLinks broken = audit.broken;
        tile("broken", "Broken links", broken.links, broken.links > 0 ? "bad" : "good");
        String note = (audit.records.settings().output().links()
                        ? "With every page that holds them."
                        : "With the page where each was first found; crawl with output.links for all of them.")
                + shownOf(broken.shown.size(), broken.links) + " broken-links.csv has them all.";
        table(
                "broken",
                "Broken links",
                note,
                List.of("Link", "Problem", "Found on"),
                broken.shown.values().stream()
                        .sorted(Comparator.comparingLong(link -> -link.holderCount))
                        .map(link -> List.of(
                                Html.link(link.url),
                                Html.of(
                                        "%s%s",
                                        link.fault.problem().matches("HTTP \\d+")
                                                ? badge(link.fault.status())
                                                : link.fault.problem(),
                                        link.fault.endsAt().isEmpty()
                                                ? ""
                                                : Html.of(
                                                        "<div class=note>after redirects, at %s</div>",
                                                        Html.link(link.fault.endsAt()))),
                                urls(link.holders, link.holderCount)))
                        .toList());
    }

    private void addChanges() {
        if (totals.get(Count.RECRAWLS) > 0) {
            section(
                    "changes",
                    "Changes",
                    audit.changes,
                    "What the last pass found new, changed or gone. The changes command shows the differences.",
                    List.of("Change", "Page", "Now"),
                    page -> List.of(
                            Html.text(String.valueOf(page.change())),
                            Html.link(page.url()),
                            Html.text(page.outcome())));
        }
    }

    private void addLearned() {
        CrawlStatus.Sample rules = audit.records.status().learned();
        if (rules.count() > 0) {
            table(
                    "learned",
                    "Learned from copies",
                    "These rules hold URLs back. To fetch those too, resume with --set dedup.pages=off."
                            + shownOf(rules.causes().size(), rules.count()),
                    List.of("URLs", "Rule"),
                    rules.causes().entrySet().stream()
                            .map(rule -> List.of(Html.text(rule.getKey()), Html.text(rule.getValue())))
                            .toList());
        }
    }

    private Map<String, Long> depths() {
        Map<String, Long> depths = new LinkedHashMap<>();
        for (int depth = 0; depth <= Audit.DEEPEST; depth++) {
            if (audit.depths[depth] > 0) {
                depths.put(depth + (depth == Audit.DEEPEST ? "+" : ""), audit.depths[depth]);
            }
        }
        return depths;
    }

    private <T> void section(
            String id,
            String title,
            TopItems<T> items,
            String note,
            List<String> headings,
            Function<T, List<Html>> row) {
        List<T> shown = items.greatestFirst();
        tile(id, title, items.count(), "");
        table(
                id,
                title,
                note + shownOf(shown.size(), items.count()),
                headings,
                shown.stream().map(row).toList());
    }

    private void table(String id, String title, String note, List<String> headings, List<List<Html>> rows) {
        Html body = rows.isEmpty()
                ? Html.of("<p class=note>None.</p>")
                : Html.of(
                        "<p class=note>%s</p><div class=scroll><table><thead><tr>%s</thead>\n%s</table></div>",
                        note,
                        Html.join(headings.stream().map(heading -> Html.of("<th>%s", heading))),
                        Html.join(rows.stream()
                                .map(cells -> Html.of(
                                        "<tr>%s", Html.join(cells.stream().map(cell -> Html.of("<td>%s", cell)))))));
        sections.add(Html.of("<section id=%s><h2>%s</h2>%s</section>", id, title, body));
    }

    private void tile(String id, String label, long figure, String mood) {
        tiles.add(Html.of("<a class=\"tile %s\" href=\"#%s\"><b>%s</b>%s</a>", mood, id, count(figure), label));
    }

    private static Html chart(Map<String, Long> bars, boolean byStatus) {
        long most = bars.values().stream().max(Long::compare).orElse(1L);
        return Html.join(bars.entrySet().stream()
                .map(bar -> Html.of(
                        "<span>%s</span><div><i class=\"%s\" style=\"width:%s%%\"></i></div>%s",
                        bar.getKey(),
                        byStatus ? moodOf(bar.getKey()) : "",
                        100 * bar.getValue() / most,
                        number(bar.getValue()))));
    }

    private static List<Html> groupRow(RepeatedValues.Group group) {
        return List.of(number(group.size()), Html.text(group.label()), urls(group.urls(), group.size()));
    }

    private static Html urls(List<String> shown, long all) {
        return Html.of(
                "%s%s",
                Html.join(shown.stream()
                        .map(url -> Html.of("<div>%s</div>", url.isEmpty() ? "(a seed)" : Html.link(url)))),
                all > shown.size() ? Html.of("<div class=note>and %s more</div>", count(all - shown.size())) : "");
    }

    private static String shownOf(int shown, long all) {
        return shown < all ? " These are " + shown + " of " + count(all) + "." : "";
    }

    private static Html badge(String status) {
        return Html.of("<span class=\"badge %s\">%s</span>", status.matches("\\d+") ? moodOf(status) : "", status);
    }

    private static String moodOf(String status) {
        return status.startsWith("2") ? "good" : status.startsWith("3") ? "moved" : "bad";
    }

    private static Html number(long figure) {
        return Html.of("<span class=n>%s</span>", count(figure));
    }
}
