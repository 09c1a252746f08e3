package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;

/** A page without a title, a description or an h1, and an image without alt. */
record MissingParts(Findings findings) implements Check {
    @Override
    public void page(AuditedPage page) {
        PageAudit facts = page.facts();
        if (page.isContent() && page.line().title().isEmpty()) {
            findings.add(Finding.on(Rule.MISSING_TITLE, page.place(), "it has no title"));
        }
        if (facts != null && facts.description().isEmpty() && !page.line().noindex()) {
            findings.add(Finding.on(Rule.MISSING_DESCRIPTION, page.place(), "it has no meta description"));
        }
        if (facts != null && facts.heading() == null && !facts.shell()) {
            findings.add(Finding.on(Rule.MISSING_H1, page.place(), "it has no h1"));
        }
    }

    @Override
    public void link(Place from, Link link, Destination to) {
        if (link.use() == Use.IMAGE_WITHOUT_ALT) {
            findings.add(Finding.about(Rule.MISSING_ALT, from, link, "the image has no alt"));
        }
    }
}
