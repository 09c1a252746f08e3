package dev.bloomcrawl.audit;

import dev.bloomcrawl.audit.Destination.Verdict;
import dev.bloomcrawl.audit.Finding.Place;
import dev.bloomcrawl.output.PageAudit.Link;

/** A link that a robot may not try. It may well work in a browser. */
record UnverifiedLink(Findings findings) implements Check {
    @Override
    public void link(Place from, Link link, Destination to) {
        if (to.verdict() == Verdict.UNVERIFIED || to.verdict() == Verdict.CLOSED) {
            findings.add(Finding.about(Rule.UNVERIFIED_LINK, from, link, to.detail()));
        }
    }
}
