package dev.bloomcrawl.feature.report;

import static dev.bloomcrawl.base.text.Figures.count;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.ReadableUrls;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.Finding;
import dev.bloomcrawl.feature.audit.Findings;
import dev.bloomcrawl.feature.audit.Incomplete;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okio.ByteString;
import org.apache.commons.io.IOUtils;

/** Lays an audit out as one page that needs nothing else. Its only script searches the list of pages. */
final class ReportPage {
    private static final String RESOURCES = "/dev/bloomcrawl/feature/report/";

    private static final int UNFOLDED = 3;
    private static final int MOVES = 1000;

    private final Audit audit;
    private final CrawlFigures figures;
    private final Totals totals;
    private final List<Html> tiles = new ArrayList<>();

    ReportPage(Audit audit, CrawlFigures figures) {
        this.audit = audit;
        this.figures = figures;
        this.totals = audit.records.status().totals();
    }

    void write(String name, PageList pages, Writer out) throws IOException {
        List<Rule> broken = Stream.of(Rule.values())
                .filter(rule -> audit.findings.count(rule) > 0)
                .toList();
        Html findings = Html.join(broken.stream().map(this::findingsOf));
        String script = IOUtils.resourceToString(RESOURCES + "report.js", UTF_8).replace("\r\n", "\n");
        out.write(Html.of(
                        IOUtils.resourceToString(RESOURCES + "report.html", UTF_8),
                        ByteString.encodeUtf8(script).sha256().base64(),
                        ReadableUrls.of(name),
                        subtitle(),
                        verdict(),
                        Html.join(tiles.stream()),
                        Html.join(Stream.of(findings, moves())),
                        audit.index.size(),
                        chart(figures.statuses, true),
                        chart(figures.depths(), false),
                        Html.join(Stream.of(
                                changes(), heldFamilies(), learned(), parked(), slowest(), largest(), skipped())),
                        count(audit.index.size()))
                .markup());
        out.write("<script type=\"application/json\" id=\"data\">");
        pages.write(out);
        out.write("</script>\n<script>" + script + "</script>\n</html>\n");
    }

    private String subtitle() {
        Incomplete.Coverage coverage = audit.coverage();
        long pass = totals.get(Count.RECRAWLS) + 1;
        return count(audit.index.size(), "URL") + ". Written " + Instant.now().truncatedTo(ChronoUnit.SECONDS) + "."
                + (pass == 1
                        ? ""
                        : " Pass " + pass + ": "
                                + Stream.of(Change.values())
                                        .map(change -> count(totals.get(Count.of(change))) + " " + change.label())
                                        .collect(joining(", "))
                                + ".")
                + (coverage.outward() == 0 ? "" : " Not checked: " + count(coverage.outward(), "outward link") + ".")
                + (coverage.withoutFacts() == 0
                        ? ""
                        : " Without output.audit, fragments, descriptions, headings, images and canonical links were not checked"
                                + (audit.records.settings().output().links()
                                        ? "."
                                        : ", and a link is shown only where it was first found."));
    }

    private Html verdict() {
        long errors = audit.findings.count(Rule::isError);
        return Html.of(
                "<h2 class=\"verdict %s\">%s</h2>",
                errors > 0 ? "bad" : "good", audit.findings.counts() + audit.findings.leftOut());
    }

    private Html findingsOf(Rule rule) {
        TopItems<Findings.Group> groups = TopItems.largestGroups(audit.findings, rule, CrawlFigures.ROWS);
        List<Findings.Group> shown = groups.greatestFirst();
        tiles.add(Html.of(
                "<a class=\"tile %s\" href=\"#%s\"><b>%s</b>%s</a>",
                rule.isError() ? "bad" : "moved", rule.label(), count(audit.findings.count(rule)), rule.title));
        return table(
                rule.label(),
                rule.title,
                count(audit.findings.count(rule), rule.severity()) + " with " + count(groups.count(), "cause")
                        + ", one to a row. " + rule.advice
                        + (shown.size() < groups.count()
                                ? " These are the " + shown.size() + " most frequent." + whereAllAre(shown.get(0))
                                : ""),
                List.of("Times", "Problem", "Found on"),
                shown.stream().map(ReportPage::groupRow).toList());
    }

    private static List<Html> groupRow(Findings.Group group) {
        Finding example = group.example();
        return List.of(
                number(group.size()),
                example.link().isEmpty()
                        ? Html.text(example.detail())
                        : Html.of("%s<div class=note>%s</div>", Html.link(example.cause()), example.detail()),
                placesOf(group));
    }

    /** Only the first few are shown unfolded, so that one cause does not fill the screen. */
    private static Html placesOf(Findings.Group group) {
        List<Html> places = group.first().stream()
                .map(finding -> Html.of(
                        "<div>%s%s <span class=note>%s</span></div>",
                        Html.link(finding.page().url()),
                        finding.line() == 0 ? "" : ":" + finding.line(),
                        finding.text().isEmpty() ? "" : "“" + finding.text() + "”"))
                .toList();
        return group.size() <= UNFOLDED + 1
                ? Html.join(places.stream())
                : Html.of(
                        "%s<details><summary class=note>and %s more%s</summary>%s</details>",
                        Html.join(places.stream().limit(UNFOLDED)),
                        count(group.size() - UNFOLDED),
                        group.size() > places.size()
                                ? "; show " + (places.size() - UNFOLDED) + "." + whereAllAre(group)
                                : "",
                        Html.join(places.stream().skip(UNFOLDED)));
    }

    private static String whereAllAre(Findings.Group group) {
        return group.example().broken() != null ? " broken-links.csv lists all." : " check --format json lists all.";
    }

    private Html moves() {
        List<List<Html>> rows = new ArrayList<>();
        audit.moves.forEach(move -> {
            if (rows.size() < MOVES) {
                rows.add(List.of(
                        Html.of("<span class=n>%s</span>", move.result().label()),
                        Html.of("%s<div class=note>%s</div>", Html.link(move.oldUrl()), move.oldTitle()),
                        Html.of("<span class=n>%s</span>", move.hops().isEmpty() ? "none" : move.hops()),
                        Html.of("%s<div class=note>%s</div>", Html.link(move.newUrl()), move.newTitle())));
            }
        });
        return table(
                "moves",
                "The move",
                "Each old page, the worst first." + shownOf(rows.size(), audit.moves.size()) + " moves.csv lists all.",
                List.of("Result", "Old URL and title", "Hops", "New URL and title"),
                rows);
    }

    private Html changes() {
        List<CrawlFigures.Changed> shown = figures.changes.greatestFirst();
        return table(
                "changes",
                "Changes",
                "What the last pass found new, changed or gone. The changes command shows the differences."
                        + shownOf(shown.size(), figures.changes.count()),
                List.of("Change", "Page", "Now"),
                shown.stream()
                        .map(page -> List.of(
                                Html.of("<span class=n>%s</span>", page.change()),
                                Html.link(page.url()),
                                Html.text(page.outcome())))
                        .toList());
    }

    private Html heldFamilies() {
        return sample(
                "held",
                "Held back",
                "These families of URLs brought no new page. To fetch them all the same, resume with --set scope.learn=false.",
                List.of("Family", "Held"),
                audit.records.status().heldFamilies());
    }

    private Html learned() {
        return sample(
                "learned",
                "Learned from copies",
                "These rules hold URLs back. To fetch those too, resume with --set scope.learn=false.",
                List.of("URLs", "Rule"),
                audit.records.status().learned());
    }

    private Html parked() {
        return sample(
                "parked",
                "Parked hosts",
                "Their URLs are still queued.",
                List.of("Host", "Cause"),
                audit.records.status().parked());
    }

    private Html slowest() {
        return extremes(
                "slowest",
                "Slowest",
                "From the request to the last byte.",
                "Time",
                figures.slowest,
                millis -> count(millis) + " ms");
    }

    private Html largest() {
        return extremes("largest", "Largest", "After decoding.", "Size", figures.largest, Figures::bytes);
    }

    private Html skipped() {
        return table(
                "skipped",
                "Skipped",
                "A URL counts once for each page that links to it. The why command tells about any one.",
                List.of("Links", "Reason"),
                Stream.of(SkipReason.values())
                        .filter(reason -> totals.skipped(reason) > 0)
                        .map(reason -> List.of(number(totals.skipped(reason)), Html.text(reason.description())))
                        .toList());
    }

    private Html extremes(
            String id,
            String title,
            String note,
            String heading,
            TopItems<CrawlFigures.Measured> pages,
            LongFunction<String> unit) {
        return table(
                id,
                title,
                note,
                List.of(heading, "URL"),
                pages.greatestFirst().stream()
                        .map(page -> List.of(
                                Html.of("<span class=n>%s</span>", unit.apply(page.figure())),
                                Html.link(audit.names.page(page.url()))))
                        .toList());
    }

    private static Html sample(String id, String title, String note, List<String> headings, CrawlStatus.Sample sample) {
        return table(
                id,
                title,
                note + shownOf(sample.causes().size(), sample.count()),
                headings,
                sample.causes().entrySet().stream()
                        .map(each -> List.of(Html.text(ReadableUrls.of(each.getKey())), Html.text(each.getValue())))
                        .toList());
    }

    /** A table without rows is left out. */
    private static Html table(String id, String title, String note, List<String> headings, List<List<Html>> rows) {
        return rows.isEmpty()
                ? new Html("")
                : Html.of(
                        "<section id=%s><h2>%s</h2><p class=note>%s</p><div class=scroll><table><thead><tr>%s</thead>\n%s</table></div></section>",
                        id,
                        title,
                        note,
                        Html.join(headings.stream().map(heading -> Html.of("<th>%s", heading))),
                        Html.join(rows.stream()
                                .map(cells -> Html.of(
                                        "<tr>%s",
                                        Html.join(IntStream.range(0, cells.size())
                                                .mapToObj(i -> Html.of(
                                                        "<td data-label=\"%s\">%s",
                                                        headings.get(i), cells.get(i))))))));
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

    private static String shownOf(int shown, long all) {
        return shown < all ? " These are " + shown + " of " + count(all) + "." : "";
    }

    private static String moodOf(String status) {
        return status.startsWith("2") ? "good" : status.startsWith("3") ? "moved" : "bad";
    }

    private static Html number(long figure) {
        return Html.of("<span class=n>%s</span>", count(figure));
    }
}
