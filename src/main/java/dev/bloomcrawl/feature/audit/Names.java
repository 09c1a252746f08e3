package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.fetch.FolderSite;
import org.jspecify.annotations.Nullable;

/**
 * Gives findings the names that the user knows. Those of a site are URLs, and those of a folder are paths from its top.
 *
 * @param folder null for a site
 */
public record Names(@Nullable FolderSite folder) {
    public String page(String url) {
        return folder != null && isInFolder(url) ? folder.fileOf(WebUrl.restore(url)) : url;
    }

    String link(String url) {
        return folder != null && isInFolder(url) ? folder.pathOf(WebUrl.restore(url)) : url;
    }

    /** Says what is wrong with a URL that gave a status or an error. */
    String problem(String url, int status, String outcome) {
        return folder != null && status == 404 && isInFolder(url) ? folder.whyMissing(WebUrl.restore(url)) : outcome;
    }

    boolean isInFolder(String url) {
        if (folder == null || url.startsWith(folder.base().toString())) {
            return folder != null;
        }
        WebUrl parsed = WebUrl.parse(url);
        return parsed != null && folder.holds(parsed);
    }

    Finding shown(Finding finding) {
        return folder == null
                ? finding
                : new Finding(
                        finding.rule(),
                        new Place(page(finding.page().url()), finding.page().number()),
                        finding.rule() == Rule.MALFORMED_LINK ? finding.link() : link(finding.link()),
                        finding.text(),
                        finding.line(),
                        finding.detail(),
                        finding.broken());
    }
}
