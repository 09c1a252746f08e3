package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;

/** A link that ends in an error, a status of 400 or more, or a host that does not answer. */
record BrokenLink(Findings findings) implements Check {
    @Override
    public void link(Place from, Link link, Destination to) {
        if (to.verdict() == Verdict.BROKEN && link.use() != Use.CANONICAL) {
            findings.add(
                    Finding.about(Rule.BROKEN_LINK, from, link, to.detail()).with(to.asBreak()));
        }
    }
}
