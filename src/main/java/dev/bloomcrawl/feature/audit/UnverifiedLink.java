package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;

/** A link that a robot may not try. It may well work in a browser. */
record UnverifiedLink(Findings findings) implements Check {
    @Override
    public void link(Place from, Link link, Destination to) {
        if (to.verdict() == Verdict.UNVERIFIED || to.verdict() == Verdict.CLOSED) {
            findings.add(Finding.about(Rule.UNVERIFIED_LINK, from, link, to.detail()));
        }
    }
}
