package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.page.PageRecord;
import org.jspecify.annotations.Nullable;

/**
 * A URL that has a line.
 *
 * @param own it is one of the crawl's own, and not just embedded or checked
 */
public record AuditedPage(Place place, PageRecord line, boolean own) {
    /** Returns whether it is a whole page of the site for people to read, and not one that only forwards them. */
    boolean isContent() {
        PageAudit audit = line.audit();
        return own
                && line.isHtml()
                && line.status() / 100 == 2
                && !line.isBroken()
                && !line.isTruncated()
                && (audit == null || !audit.forwards());
    }

    /** Returns the facts that {@code output.audit} adds, if it is content and has them. */
    @Nullable
    PageAudit facts() {
        return isContent() ? line.audit() : null;
    }

    /** A static host shows such a page for whatever is missing. */
    boolean isErrorPage() {
        return line.url().contains("/404") && line.url().matches(".*/404(?:\\.html?|/)?");
    }
}
