package dev.bloomcrawl.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.output.Csv;
import dev.bloomcrawl.output.PageLine;
import dev.bloomcrawl.store.ScratchTable;
import dev.bloomcrawl.url.Fingerprint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds each link that ends in an error, by way of redirects or not, with the pages that hold it. All go to the CSV, and
 * the first few are kept for the page. The broken URLs wait on disk, behind a filter.
 */
final class BrokenLinks {
    private static final int HOLDERS_SHOWN = 25;

    /** One broken URL. */
    static final class Link {
        final String url;
        final Fault fault;
        final List<String> holders = new ArrayList<>();
        long holderCount;

        Link(String url, Fault fault) {
            this.url = url;
            this.fault = fault;
        }
    }

    /** What is wrong, and at the end of which redirects, if any. The status is empty when no response came. */
    record Fault(String status, String problem, String endsAt) {}

    final Map<Fingerprint, Link> shown = new LinkedHashMap<>();
    long links;
    long rows;

    private final BloomFilter screen = BloomFilter.create(100_000, 0.001);
    private final CrawlRecords records;
    private final ScratchTable table;
    private final Csv csv;

    BrokenLinks(CrawlRecords records, ScratchTable table, Csv csv) {
        this.records = records;
        this.table = table;
        this.csv = csv;
        csv.row("page", "link", "status", "problem", "redirects_to");
    }

    /** The first step, for each URL that is broken or whose redirects end in one that is. */
    void add(String url, Fault fault) {
        Fingerprint fingerprint = records.fingerprint(url);
        screen.addHash(fingerprint.high(), fingerprint.low());
        table.put(
                key("fault", fingerprint),
                String.join("\n", fault.status(), fault.endsAt(), fault.problem())
                        .getBytes(UTF_8));
    }

    /** The same for a redirect to a URL that has no line. */
    void addIfBroken(String url, String target) {
        Fault fault = faultOf(records.fingerprint(target));
        if (fault != null) {
            add(url, new Fault(fault.status(), fault.problem(), target));
        }
    }

    boolean isEmpty() {
        return screen.keys() == 0;
    }

    /** The second step, for each page that lists its links. */
    void search(PageLine page, List<String> itsLinks) {
        Set<Fingerprint> reported = new HashSet<>();
        for (String link : itsLinks) {
            Fingerprint fingerprint = records.fingerprint(link);
            Fault fault = faultOf(fingerprint);
            if (fault != null && reported.add(fingerprint)) {
                report(page.url(), link, fingerprint, fault);
            }
        }
    }

    /** The last step, for each URL: if no list of links had it, the page where it was found stands for all. */
    void settle(String url, @Nullable String referrer) {
        Fingerprint fingerprint = records.fingerprint(url);
        Fault fault = faultOf(fingerprint);
        if (fault == null || table.count(key("reported", fingerprint)) > 0) {
            return;
        }
        String holder = records.firstLinker(url, referrer);
        PageLine page = holder == null ? null : records.page(holder);
        // A redirect is reported itself. A page that is gone, or whose whole list lacks the link, holds it no more.
        if (page == null
                || (page.location() == null && page.status() < 400 && (page.links() == null || page.truncated()))) {
            report(Objects.requireNonNullElse(holder, ""), url, fingerprint, fault);
        }
    }

    private void report(String holder, String url, Fingerprint fingerprint, Fault fault) {
        csv.row(holder, url, fault.status(), fault.problem(), fault.endsAt());
        rows++;
        if (table.advance(key("reported", fingerprint), 0) && ++links <= Audit.ROWS) {
            shown.put(fingerprint, new Link(url, fault));
        }
        Link link = shown.get(fingerprint);
        if (link != null && ++link.holderCount <= HOLDERS_SHOWN) {
            link.holders.add(holder);
        }
    }

    private @Nullable Fault faultOf(Fingerprint url) {
        byte[] saved = screen.mightContainHash(url.high(), url.low()) ? table.get(key("fault", url)) : null;
        String[] fields = saved == null ? null : new String(saved, UTF_8).split("\n", 3);
        return fields == null ? null : new Fault(fields[0], fields[2], fields[1]);
    }

    private static byte[] key(String kind, Fingerprint url) {
        return (kind + url.hex()).getBytes(UTF_8);
    }
}
