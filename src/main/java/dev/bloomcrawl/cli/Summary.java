package dev.bloomcrawl.cli;

import static dev.bloomcrawl.base.text.Figures.count;
import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.base.config.Settings.DedupMode;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.Totals.Gauge;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Formats a crawl's status for people, as the end of a run and the {@code status} command show it. */
final class Summary {

    private final CrawlStatus status;
    private final Totals totals;
    private final String output;
    private final String carryOn;
    private final Gaps.Remedies remedies;

    Summary(CrawlStatus status, CrawlDirectory directory) {
        this(
                status,
                directory.pages().toString(),
                Shell.command("resume", directory.root()) + advice(status),
                Gaps.Remedies.in(directory.root()));
    }

    /**
     * Takes where the pages are, and what the user can do next.
     *
     * @param carryOn the command that continues the crawl, or the empty string if none can
     *
     */
    Summary(CrawlStatus status, String output, String carryOn, Gaps.Remedies remedies) {
        this.remedies = remedies;
        this.status = status;
        this.totals = status.totals();
        this.output = output;
        this.carryOn = carryOn;
    }

    /** Returns what the end of a run shows: a headline, and a row for each thing that was left out. */
    List<String> lines() {
        List<String> lines = new ArrayList<>();
        String answers = answers();
        lines.add(progress(headline()) + (answers.isEmpty() ? "" : " (" + answers + ")")
                + (totals.queued() > 0 ? ", " + count(totals.queued()) + " queued" : "") + "; output: " + output);
        row(lines, "pass " + (totals.get(Count.RECRAWLS) + 1), changes());
        row(lines, "skipped", skipped(totals));
        lines.addAll(Gaps.rows(status, remedies, false));
        row(lines, "filter", status.mode() != DedupMode.EXACT || totals.get(Gauge.EXPECTED_LOST) > 0 ? filter() : "");
        return withNextStep(lines);
    }

    /** Returns what {@code status} shows: every count, the families that are held back, the filter and its checkpoint. */
    List<String> details() {
        return details(headline());
    }

    List<String> details(String headline) {
        List<String> lines = new ArrayList<>();
        double rate = status.rate();
        lines.add(progress(headline) + (rate > 0 ? " (" + Figures.rate(rate) + " pages/s in the latest run)" : "")
                + ", " + count(totals.queued()) + " queued");
        row(lines, "answers", answers());
        row(lines, "pass " + (totals.get(Count.RECRAWLS) + 1), changes());
        long known = totals.get(Count.DUPLICATES);
        row(lines, "known", known == 0 ? "" : count(known, "link") + " led to a URL that was seen before");
        row(lines, "skipped", skipped(totals));
        row(lines, "sitemaps", listed(List.of(Count.SITEMAPS, Count.SITEMAPS_REFUSED), "read", "not read in full"));
        lines.addAll(Gaps.rows(status, remedies, true));
        row(lines, "filter", filter());
        row(lines, "checkpoint", checkpoint());
        row(lines, "output", output);
        return withNextStep(lines);
    }

    private String progress(String headline) {
        return headline + ": " + count(totals.get(Count.PAGES), status.endedWithoutAPage() ? "URL" : "page") + " in "
                + Figures.time(totals.get(Count.CRAWL_MILLIS));
    }

    private String changes() {
        return totals.get(Count.RECRAWLS) == 0
                ? ""
                : Stream.of(Change.values())
                                .map(change -> count(totals.get(Count.of(change))) + " " + change.label())
                                .collect(joining(", "))
                        + volatileOnes();
    }

    private List<String> withNextStep(List<String> lines) {
        if (!status.running() && status.stopReason() != StopReason.FINISHED && !carryOn.isEmpty()) {
            lines.add("To carry on: " + carryOn);
        }
        return lines;
    }

    private String headline() {
        StopReason stopReason = status.stopReason();
        if (status.running() || stopReason == null) {
            return status.running() ? "Running" : "Interrupted";
        }
        return switch (stopReason) {
            case FINISHED ->
                status.endedWithoutAPage()
                        ? "Ended without a page"
                        : Gaps.any(status) ? "Finished, with gaps" : "Finished";
            case MAX_PAGES -> "Reached limits.max_pages";
            case MAX_TIME -> "Reached limits.max_time";
            case HOSTS_BLOCKED ->
                status.parked().count() > 0
                        ? "Ended with " + count(status.parked().count(), "host") + " parked"
                        : "Reached limits.max_pages_per_host";
            case STOPPED -> "Stopped";
        };
    }

    private static String advice(CrawlStatus status) {
        if (status.stopReason() == StopReason.MAX_PAGES) {
            return " --max-pages " + (status.totals().get(Count.PAGES) * 10);
        }
        return status.stopReason() == StopReason.HOSTS_BLOCKED
                        && status.parked().count() == 0
                ? " --set limits.max_pages_per_host="
                : "";
    }

    private String volatileOnes() {
        long count = totals.get(Count.VOLATILE);
        return count == 0 ? "" : "; " + count(count) + " of the same had only what differs on every request";
    }

    private String answers() {
        return listed(
                List.of(
                        Count.STATUS_2XX,
                        Count.STATUS_3XX,
                        Count.STATUS_4XX,
                        Count.STATUS_5XX,
                        Count.ERRORS,
                        Count.TRUNCATED,
                        Count.RENDERED),
                "ok",
                totals.get(Count.RECRAWLS) > 0 ? "not modified or redirected" : "redirected",
                "with 4xx",
                "with 5xx",
                "with an error",
                "cut short",
                "rendered");
    }

    private String listed(List<Count> counts, String... labels) {
        StringJoiner parts = new StringJoiner(", ");
        for (int i = 0; i < labels.length; i++) {
            if (totals.get(counts.get(i)) > 0) {
                parts.add(count(totals.get(counts.get(i))) + " " + labels[i]);
            }
        }
        return parts.toString();
    }

    static String skipped(Totals totals) {
        StringJoiner parts = new StringJoiner(", ");
        Arrays.stream(SkipReason.values())
                .filter(reason -> totals.skipped(reason) > 0 && !reason.countsHeldUrls())
                .forEach(reason -> parts.add(count(totals.skipped(reason), "link") + " " + reason.description()));
        return parts.toString();
    }

    private String checkpoint() {
        long millis = totals.get(Count.CHECKPOINT_EPOCH_MILLIS);
        return millis == 0
                ? "none yet"
                : Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private String filter() {
        double lost = totals.get(Gauge.EXPECTED_LOST);
        return count(totals.get(Count.ADMITTED), "URL") + " in " + Figures.bytes(totals.get(Count.FILTER_BYTES))
                + ", fill "
                + Figures.percent(totals.get(Gauge.FILTER_FILL))
                + (status.mode() == DedupMode.EXACT && lost == 0
                        ? "; exact mode, so it drops no URL"
                        : "; bloom mode, expected URLs lost: " + Figures.small(lost));
    }

    private static void row(List<String> lines, String label, String text) {
        if (!text.isEmpty()) {
            lines.add(row(label, text));
        }
    }

    static String row(String label, String text) {
        return "  " + label + " ".repeat(12 - label.length()) + text;
    }
}
