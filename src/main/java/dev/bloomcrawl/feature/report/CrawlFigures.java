package dev.bloomcrawl.feature.report;

import dev.bloomcrawl.feature.audit.AuditedPage;
import dev.bloomcrawl.feature.audit.Check;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Counts what the report shows besides findings: statuses, depths, extremes and changes. */
final class CrawlFigures implements Check {
    static final int ROWS = 200;
    private static final int DEEPEST = 15;
    private static final int EXTREMES = 20;

    /** A page and one figure of it. */
    record Measured(String url, long figure) {}

    /** What the last pass found of a page. */
    record Changed(String url, String change, String outcome) {}

    final Map<String, Long> statuses = new TreeMap<>();
    final TopItems<Measured> slowest = new TopItems<>(EXTREMES, Comparator.comparingLong(Measured::figure));
    final TopItems<Measured> largest = new TopItems<>(EXTREMES, Comparator.comparingLong(Measured::figure));
    final TopItems<Changed> changes =
            new TopItems<>(ROWS, Comparator.comparing(Changed::url).reversed());
    private final long[] depths = new long[DEEPEST + 1];
    private final long pass;

    CrawlFigures(long pass) {
        this.pass = pass;
    }

    @Override
    public void page(AuditedPage page) {
        PageRecord line = page.line();
        statuses.merge(statusOf(line), 1L, Long::sum);
        depths[Math.min(DEEPEST, line.depth())]++;
        if (line.status() != 0) {
            slowest.add(new Measured(line.url(), line.elapsedMillis()));
        }
        if (line.length() > 0) {
            largest.add(new Measured(line.url(), line.length()));
        }
        if (line.isChangeOf(pass)) {
            changes.add(new Changed(line.url(), line.change().label(), line.outcome()));
        }
    }

    static String statusOf(PageRecord line) {
        return line.has(Field.ERROR) ? line.text(Field.ERROR) : Integer.toString(line.status());
    }

    Map<String, Long> depths() {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (int depth = 0; depth <= DEEPEST; depth++) {
            if (depths[depth] > 0) {
                counts.put(depth + (depth == DEEPEST ? "+" : ""), depths[depth]);
            }
        }
        return counts;
    }
}
