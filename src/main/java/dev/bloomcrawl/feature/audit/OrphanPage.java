package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import java.util.BitSet;

/** A page that a sitemap lists or a folder holds, and that no other page links to. */
final class OrphanPage implements Check {
    private final Audit audit;
    private final TextTable candidates;
    private final BitSet linked = new BitSet();

    OrphanPage(Audit audit) {
        this.audit = audit;
        candidates = new TextTable(audit.table, "orphan");
    }

    @Override
    public void page(AuditedPage page) {
        String url = page.line().url();
        if (page.isContent()
                && !page.isErrorPage()
                && (audit.names.isInFolder(url)
                        ? !audit.names.link(url).equals("/")
                        : audit.records.isOnlyListed(url))) {
            candidates.put(url, url, page.place().number());
        }
    }

    @Override
    public void link(Place from, Link link, Destination to) {
        if (to.page() != null && to.number() != from.number()) {
            linked.set(to.number());
        }
    }

    @Override
    public void end() {
        candidates.forEach("", row -> {
            Place place = new Place(row.get(0), Integer.parseInt(row.get(1)));
            if (!linked.get(place.number())) {
                audit.findings.add(Finding.on(Rule.ORPHAN_PAGE, place, "no page links to it"));
            }
        });
    }
}
