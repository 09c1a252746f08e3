package dev.bloomcrawl.output.site;

import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A URL's place in the site as it stands.
 *
 * @param record the fields of its latest request, and the content of its last good one
 * @param address the URL to cite it by, which lacks the parameters that the crawl ignores
 * @param own it is one of the crawl's own pages, and not just embedded or checked
 * @param forward the URL that it redirects to or repeats, or the empty string
 * @param saved the lines that can give its body, the best first
 */
public record SiteEntry(
        PageRecord record, String address, boolean own, String forward, List<PageRecord> saved, Omissions omissions) {
    /** Why it is left out of each kind of export. A null means that it is in. */
    public record Omissions(
            @Nullable Omission fromArchives,
            @Nullable Omission fromContent,
            @Nullable Omission fromLists) {
        static Omissions everywhere(Omission reason) {
            return new Omissions(reason, reason, reason);
        }
    }

    public String url() {
        return record.url();
    }
}
