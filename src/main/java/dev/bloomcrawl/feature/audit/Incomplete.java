package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/** Finds each way in which the site, or a part of it, could not be checked. */
public final class Incomplete implements Check {
    /**
     * How much was checked.
     *
     * @param pages the site's own that were read
     * @param outward the links that were not checked as they leave the site
     * @param leftOut those that the user's settings leave out, or that are still queued
     * @param unfinished the URLs that are queued for a host that is not parked
     * @param isDown a host of the site is parked
     * @param withoutFacts the pages that were crawled without {@code output.audit}
     */
    public record Coverage(
            long pages, long links, long outward, long leftOut, long unfinished, boolean isDown, long withoutFacts) {}

    /** URLs that differ only in these count as one corner of the site, as a wiki's edit forms do. */
    private static final Pattern PARAMETER_VALUE = Pattern.compile("=[^&]*");

    private final Audit audit;
    private final TextTable seen;
    private long links;
    private long outward;
    private long leftOut;
    private long tooDeep;
    private long pages;
    private long withoutFacts;
    private long shells;
    private long linksBetweenPages;
    private long closedUrls;
    private long closedToIndexablePages;
    private long indexablePages;

    /** Of the page whose links come next. */
    private boolean isIndexable;

    private long unfinished;
    private boolean isDown;
    private boolean explained;

    Incomplete(Audit audit) {
        this.audit = audit;
        seen = new TextTable(audit.table, "closed");
    }

    Coverage result() {
        return new Coverage(pages, links, outward, leftOut, unfinished, isDown, withoutFacts);
    }

    @Override
    public void page(AuditedPage page) {
        PageRecord line = page.line();
        isIndexable = !line.noindex();
        if (page.own() && line.isHtml() && line.status() / 100 == 2) {
            pages++;
            indexablePages += isIndexable ? 1 : 0;
            withoutFacts += line.audit() == null ? 1 : 0;
            shells += line.audit() != null && line.audit().shell() ? 1 : 0;
        }
        Destination seed = line.referrer() == null && audit.subjects == null ? audit.index.follow(line.url()) : null;
        if (seed != null && seed.verdict() != Verdict.GOOD) {
            add(Finding.about(
                            Rule.INCOMPLETE,
                            page.place(),
                            Link.to(line.url()),
                            "it is where the check starts: " + seed.detail())
                    .with(seed.asBreak()));
        } else if (page.own() && audit.index.isOnSite(line.url()) && (line.challenge() || line.status() == 429)) {
            add(page.place(), "the site turned the crawler away; have it allow the user agent, or raise --delay");
        } else if (page.own() && line.isHtml() && line.isTruncated()) {
            add(page.place(), "only its start could be read; raise limits.max_body or the heap");
        } else if (line.renderError() != null) {
            add(page.place(), "it could not be rendered: " + line.renderError());
        }
    }

    @Override
    public void link(Place from, Link link, Destination to) {
        links++;
        outward += to.verdict() == Verdict.OUTWARD ? 1 : 0;
        leftOut += to.verdict() == Verdict.LEFT_OUT ? 1 : 0;
        tooDeep += to.verdict() == Verdict.TOO_DEEP ? 1 : 0;
        linksBetweenPages += link.use() == Use.LINK && to.verdict() != Verdict.OUTWARD ? 1 : 0;
        if (to.verdict() == Verdict.CLOSED) {
            String shape = PARAMETER_VALUE.matcher(to.url()).replaceAll("");
            closedUrls += seen.increment(shape) == 1 ? 1 : 0;
            closedToIndexablePages += isIndexable && seen.increment("indexable " + shape) == 1 ? 1 : 0;
        }
    }

    @Override
    public void end() {
        CrawlRecords records = audit.records;
        Place site = new Place(Uncheck.get(records::firstSeed), -1);
        unfinished = records.status().totals().queued();
        records.forEachParked(this::parked);
        records.store.forEachHeld(held -> {
            if (audit.subjects == null
                    && held.entry().depth() == 0
                    && held.entry().kind() == Kind.PAGE
                    && held.entry().referrer() == null) {
                add(
                        new Place(held.entry().url().toString(), -1),
                        "it is " + held.reason().description());
            }
        });
        records.status().unreadSitemaps().causes().forEach(this::unreadSitemap);
        if (unfinished > 0) {
            add(site, "the crawl is not complete, with " + Figures.count(unfinished, "URL") + " still queued");
        }
        if (tooDeep > 0) {
            add(site, Figures.count(tooDeep, "link") + " went past limits.max_depth");
        }
        // Most sites close a few corners to robots. Those links are only unverified.
        // A wiki's edit forms and histories are noindex, and close many more URLs of their own kind.
        if ((indexablePages > 1 ? closedToIndexablePages : closedUrls) >= Math.max(1, pages)) {
            add(
                    site,
                    "robots.txt or nofollow closes most of the site; if it is yours, use --set politeness.robots=false");
        }
        if (shells > 0
                && audit.subjects == null
                && linksBetweenPages == 0
                && !records.settings().render().isOn()) {
            add(site, "scripts build its content; add --render");
        }
        if (pages == 0 && !explained && audit.subjects == null) {
            add(site, "no HTML page was found");
        }
    }

    private void parked(String origin, String cause) {
        audit.records.store.readQueue(origin, 0, entry -> {
            unfinished--;
            return true;
        });
        if (audit.index.isOnSite(origin + "/")) {
            isDown = true;
            add(new Place(origin + "/", -1), "the host is parked: " + cause);
        }
    }

    /** A sitemap that does not exist hides no page. */
    private void unreadSitemap(String url, String cause) {
        if (cause.matches(".*HTTP 4(?:04|10).*")) {
            audit.findings.add(
                    Finding.on(Rule.BAD_SITEMAP_ENTRY, new Place(url, -1), "the sitemap itself is missing: " + cause));
        } else if (audit.index.isOnSite(url)) {
            add(new Place(url, -1), "the sitemap could not be read in full: " + cause);
        }
    }

    private void add(Place place, String detail) {
        add(Finding.on(Rule.INCOMPLETE, place, detail));
    }

    private void add(Finding finding) {
        explained = true;
        audit.findings.add(finding);
    }
}
