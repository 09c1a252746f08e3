package dev.bloomcrawl.feature.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.url.ReadableUrls;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.AuditedPage;
import dev.bloomcrawl.feature.audit.Check;
import dev.bloomcrawl.feature.audit.Destination;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The data behind the report's list of all pages: each URL with its status, its findings and the pages that link to it. */
final class PageList implements Check {
    static final int MOST_URLS = 100_000;
    static final int MOST_MEGABYTES = 50;
    private static final int MOST_INCOMING = 25;
    private static final int MOST_FINDINGS = 25;

    private final Audit audit;
    private final TextTable rows;
    private final TextTable findings;
    private final int[] incomingCounts;
    private final int[] lastLinker;
    private final int[] incoming;

    PageList(Audit audit, ScratchTable table) {
        this.audit = audit;
        rows = new TextTable(table, "row");
        findings = new TextTable(table, "row finding");
        int size = Math.min(MOST_URLS, audit.index.size());
        incomingCounts = new int[size];
        lastLinker = new int[size];
        incoming = new int[size * MOST_INCOMING];
    }

    @Override
    public void page(AuditedPage page) {
        PageRecord line = page.line();
        if (page.place().number() < MOST_URLS) {
            String name = audit.names.page(line.url());
            rows.put(
                    String.valueOf(page.place().number()),
                    name,
                    ReadableUrls.of(name),
                    CrawlFigures.statusOf(line),
                    line.error() != null
                            ? line.outcome()
                            : line.location() != null
                                    ? "redirects to " + ReadableUrls.of(line.location())
                                    : line.title());
        }
    }

    /** A link counts for the URL that it names, and for the one where its redirects end. */
    @Override
    public void link(Place from, Link link, Destination to) {
        count(from.number(), to.number());
        if (!to.url().equals(link.url())) {
            count(from.number(), audit.index.numberOf(link.url()));
        }
    }

    /** Writes a JSON array that is safe inside a script element. It ends early at the limit of size. */
    void write(Writer out) throws IOException {
        int[] findingCounts = new int[incomingCounts.length];
        audit.findings.forEach(finding -> {
            int page = finding.page().number();
            if (page >= 0 && page < findingCounts.length && ++findingCounts[page] <= MOST_FINDINGS) {
                findings.put(
                        TextTable.join(page, (char) ('a' + findingCounts[page])),
                        finding.rule().severity(),
                        finding.rule().label(),
                        ReadableUrls.of(finding.link()),
                        finding.detail());
            }
        });
        out.write('[');
        long bytes = 0;
        for (int page = 0; page < findingCounts.length && bytes < MOST_MEGABYTES * 1_000_000L; page++) {
            List<String> row = Objects.requireNonNull(rows.get(String.valueOf(page)));
            List<List<String>> own = new ArrayList<>();
            if (findingCounts[page] > 0) {
                findings.forEach(TextTable.join(page, ""), own::add);
            }
            int from = page * MOST_INCOMING;
            List<Integer> linkers = Arrays.stream(incoming, from, from + Math.min(MOST_INCOMING, incomingCounts[page]))
                    .boxed()
                    .toList();
            String json = Json.text(List.of(
                            row.get(0),
                            row.get(1).equals(row.get(0)) ? "" : row.get(1),
                            row.get(2),
                            row.get(3),
                            findingCounts[page],
                            own,
                            incomingCounts[page],
                            linkers))
                    .replace("<", "\\u003c");
            out.append(page == 0 ? "" : ",\n").append(json);
            bytes += json.getBytes(UTF_8).length;
        }
        out.write(']');
    }

    private void count(int from, int to) {
        if (to >= 0 && to < incomingCounts.length && to != from && lastLinker[to] != from + 1) {
            lastLinker[to] = from + 1;
            if (incomingCounts[to] < MOST_INCOMING) {
                incoming[to * MOST_INCOMING + incomingCounts[to]] = from;
            }
            incomingCounts[to]++;
        }
    }
}
