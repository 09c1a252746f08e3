package dev.bloomcrawl.feature.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.base.text.Csv;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.Finding;
import dev.bloomcrawl.feature.audit.Incomplete;
import dev.bloomcrawl.feature.audit.Names;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/**
 * What the report on a crawl found, once its files are written.
 *
 * @param counts the errors and warnings in words, as the page gives them
 * @param targets the distinct links among the rows
 * @param rows those of the CSV: one for each finding about a link that is broken
 */
public record Report(
        Path page, Path csv, long urls, String counts, long targets, long rows, Incomplete.Coverage coverage) {
    /** Audits a crawl by the rules that its settings leave on, and replaces the files in its directory. */
    public static Report write(CrawlRecords records, Path scratch) throws IOException {
        try (ScratchTable table = new ScratchTable(scratch.resolve("report"))) {
            Audit.Options options =
                    Audit.Options.of(records.settings().check(), List.of(), new Names(null), null, null);
            return write(new Audit(records, table, options), records.firstSeed());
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
        new Disk().replace(csv, out -> writeBrokenLinks(audit, new Csv(out), counts));
        if (audit.moves.size() > 0) {
            new Disk().replace(directory.resolve("moves.csv"), out -> writeMoves(audit, new Csv(out)));
        }
        new Disk().replace(page, bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
            new ReportPage(audit, figures).write(name, pages, out);
            out.flush();
        });
        String inWords = audit.findings.counts() + audit.findings.leftOut();
        return new Report(page, csv, audit.index.size(), inWords, counts[0], counts[1], audit.coverage());
    }

    /** Counts the distinct links, and the rows. */
    private static void writeBrokenLinks(Audit audit, Csv csv, long[] counts) {
        TextTable written = new TextTable(audit.table, "csv");
        csv.row("page", "link", "status", "problem", "redirects_to");
        audit.findings.forEach(finding -> {
            Finding.Break broken = finding.broken();
            String page =
                    finding.rule() == Rule.INCOMPLETE ? "" : finding.page().url();
            if (broken != null) {
                csv.row(
                        page,
                        finding.link(),
                        broken.status() == 0 ? "" : String.valueOf(broken.status()),
                        broken.problem(),
                        broken.endsAt());
                counts[0] += written.increment(finding.cause()) == 1 ? 1 : 0;
                counts[1]++;
            }
        });
    }

    private static void writeMoves(Audit audit, Csv csv) {
        csv.row("result", "old_url", "hops", "new_url", "old_title", "new_title");
        audit.moves.forEach(move -> csv.row(
                move.result().label(), move.oldUrl(), move.hops(), move.newUrl(), move.oldTitle(), move.newTitle()));
    }
}
