package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;

/** One rule at work. It is shown each URL of a crawl and each link, and then the end. To add one, list it in {@link Audit}. */
public interface Check {
    default void page(AuditedPage page) {}

    default void link(Place from, Link link, Destination to) {}

    default void end() {}
}
