package dev.bloomcrawl.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.output.Csv;
import dev.bloomcrawl.output.Disk;
import dev.bloomcrawl.store.ScratchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What the report on a crawl found, once its files are written.
 *
 * @param brokenLinks distinct URLs
 * @param places the rows of the CSV
 * @param unfinished the URLs that are queued, but for those that count as broken
 */
public record Report(Path page, Path csv, long urls, long brokenLinks, long places, long unfinished) {
    /** Replaces the two files in the crawl's directory. */
    public static Report write(CrawlRecords records, Path scratch) throws IOException {
        Path directory = records.settings().output().dir();
        Path page = directory.resolve("report.html");
        Path csv = directory.resolve("broken-links.csv");
        List<Audit> done = new ArrayList<>();
        try (ScratchTable table = new ScratchTable(scratch.resolve("report"))) {
            new Disk().replace(csv, out -> done.add(new Audit(records, table, new Csv(out))));
        }
        Audit audit = done.get(0);
        String html = new ReportPage(audit).write(records.firstSeed());
        new Disk().replace(page, out -> out.write(html.getBytes(UTF_8)));
        return new Report(page, csv, audit.urls, audit.broken.links, audit.broken.rows, audit.unfinished);
    }
}
