package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;

/** A canonical link to another page that is broken, redirects or is noindex. */
record BadCanonical(Findings findings) implements Check {
    @Override
    public void link(Place from, Link link, Destination to) {
        boolean namesItself = to.redirects() == 0 && to.page() != null && to.number() == from.number();
        String fault = link.use() == Use.CANONICAL && !namesItself ? to.faultAsIndexEntry() : null;
        if (fault != null) {
            findings.add(Finding.about(Rule.BAD_CANONICAL, from, link, fault).with(to.asBreak()));
        }
    }
}
