package dev.bloomcrawl.audit;

import dev.bloomcrawl.audit.Destination.Verdict;
import dev.bloomcrawl.audit.Finding.Place;
import dev.bloomcrawl.output.PageAudit.Link;
import dev.bloomcrawl.output.PageAudit.Use;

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
