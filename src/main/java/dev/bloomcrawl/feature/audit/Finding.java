package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import org.jspecify.annotations.Nullable;

/**
 * One fault in one place. What it does not have is empty, or zero.
 *
 * @param page where it is
 * @param link what it is about, with any fragment
 * @param text the link's words
 * @param broken how the link is broken, if it is. Such findings are the rows of {@code broken-links.csv}
 */
public record Finding(
        Rule rule,
        Place page,
        String link,
        String text,
        int line,
        String detail,
        @Nullable Break broken) {
    /**
     * A page, a style sheet or a sitemap.
     *
     * @param number its place among the crawl's URLs, or -1 if it has no line
     */
    public record Place(String url, int number) {}

    /**
     * How a link ends.
     *
     * @param status zero if no response came
     * @param endsAt the last URL of its redirects, or empty if there are none
     */
    public record Break(int status, String problem, String endsAt) {}

    static Finding on(Rule rule, Place page, String detail) {
        return new Finding(rule, page, "", "", 0, detail, null);
    }

    static Finding about(Rule rule, Place page, Link link, String detail) {
        return new Finding(
                rule,
                page,
                link.url() + (link.fragment().isEmpty() ? "" : "#" + link.fragment()),
                link.words(),
                link.line(),
                detail,
                null);
    }

    Finding with(@Nullable Break how) {
        return new Finding(rule, page, link, text, line, detail, how);
    }

    /** Returns what it shares with the findings that have the same cause: the link's target, or else its detail. */
    public String cause() {
        boolean withFragment = rule == Rule.BROKEN_FRAGMENT
                || rule == Rule.MALFORMED_LINK
                || link.contains("#/")
                || link.contains("#!");
        return link.isEmpty() ? detail : withFragment ? link : link.substring(0, (link + "#").indexOf('#'));
    }
}
