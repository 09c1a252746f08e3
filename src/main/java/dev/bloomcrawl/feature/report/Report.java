package dev.bloomcrawl.feature.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.base.text.Csv;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.Finding;
import dev.bloomcrawl.feature.audit.Incomplete;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;

/**
 * What the report on a crawl found, once its files are written.
 *
 * @param brokenLinks distinct URLs
 * @param places the rows of the CSV
 */
public record Report(Path page, Path csv, long urls, long brokenLinks, long places, Incomplete.Coverage coverage) {
    /** Audits a crawl by every rule, and replaces the two files in its directory. */
    public static Report write(CrawlRecords records, Path scratch) throws IOException {
        try (ScratchTable table = new ScratchTable(scratch.resolve("report"))) {
            return write(new Audit(records, table, Audit.Options.NONE), records.firstSeed());
        }
    }

    /** The same for an audit that has not run yet. */
    public static Report write(Audit audit, String name) throws IOException {
        Path directory = audit.records.settings().output().dir();
        Path page = directory.resolve("report.html");
        Path csv = directory.resolve("broken-links.csv");
        CrawlFigures figures = new CrawlFigures(audit.records.policy.pass);
        PageList pages = new PageList(audit, audit.table);
        audit.run(figures, pages);
        long[] counts = new long[2];
        new Disk().replace(csv, out -> writeCsv(audit, new Csv(out), counts));
        new Disk().replace(page, bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
            new ReportPage(audit, figures).write(name, pages, out);
            out.flush();
        });
        return new Report(page, csv, audit.index.size(), counts[0], counts[1], audit.coverage());
    }

    /** Counts the distinct links, and the rows. */
    private static void writeCsv(Audit audit, Csv csv, long[] counts) {
        TextTable written = new TextTable(audit.table, "csv");
        csv.row("page", "link", "status", "problem", "redirects_to");
        audit.findings.forEach(finding -> {
            Finding.Break broken = finding.broken();
            String page =
                    finding.rule() == Rule.INCOMPLETE ? "" : finding.page().url();
            if (broken != null && written.increment(TextTable.join(finding.cause(), page)) == 1) {
                csv.row(
                        page,
                        finding.cause(),
                        broken.status() == 0 ? "" : String.valueOf(broken.status()),
                        broken.problem(),
                        broken.endsAt());
                counts[0] += written.increment(finding.cause()) == 1 ? 1 : 0;
                counts[1]++;
            }
        });
    }
}
