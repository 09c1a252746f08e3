package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageRecord;

/** A sitemap's entry that is broken, redirects or is noindex. */
record BadSitemapEntry(Audit audit) implements Check {
    @Override
    public void page(AuditedPage page) {
        PageRecord line = page.line();
        String sitemap =
                line.isBroken() || line.location() != null || line.noindex() ? audit.records.sitemapOf(line) : null;
        if (sitemap != null) {
            Destination to = audit.index.follow(line.url());
            String fault = to.faultAsIndexEntry();
            if (fault != null) {
                audit.findings.add(
                        Finding.about(Rule.BAD_SITEMAP_ENTRY, new Place(sitemap, -1), Link.to(line.url()), fault)
                                .with(to.asBreak()));
            }
        }
    }
}
