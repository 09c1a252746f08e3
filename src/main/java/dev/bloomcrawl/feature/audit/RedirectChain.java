package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;

/** A link that takes more than one redirect. */
record RedirectChain(Findings findings, Names names) implements Check {
    @Override
    public void link(Place from, Link link, Destination to) {
        if (to.redirects() > 1 && to.verdict() != Verdict.BROKEN) {
            findings.add(
                    Finding.about(Rule.REDIRECT_CHAIN, from, link, to.redirects() + " redirects: " + to.path(names)));
        }
    }
}
