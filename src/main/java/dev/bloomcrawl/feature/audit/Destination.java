package dev.bloomcrawl.feature.audit;

import org.jspecify.annotations.Nullable;

/**
 * Where a link ends, after any redirects.
 *
 * @param url the last URL
 * @param redirects how many there are. A round trip for a cookie counts as none, and so does a folder's other spelling
 * @param status zero if no response came
 * @param problem in words, or empty
 * @param page the last URL's answer, or null if it has none
 * @param fragment that of the last Location which had one. It replaces the link's
 */
public record Destination(
        Verdict verdict,
        String url,
        int redirects,
        int status,
        String problem,
        SiteIndex.@Nullable Answer page,
        @Nullable String fragment) {

    /** What is known of a link. */
    public enum Verdict {
        GOOD,
        BROKEN,
        /** Its host turns robots away, or a guard of ours kept it out. */
        UNVERIFIED,
        /** It is on the site, but robots.txt or a robots tag keeps the crawler from it. */
        CLOSED,
        TOO_DEEP,
        /** It is of a family of URLs that bring no new page. */
        HELD,
        /** It leaves the site, and such links were not to be checked. */
        OUTWARD,
        /** The user's settings leave it out, or it is still queued. */
        LEFT_OUT
    }

    /** Returns its problem, and where that was met. */
    String detail() {
        return problem + (redirects == 0 ? "" : ", after redirects to " + url);
    }

    /** Returns null unless it is broken. */
    Finding.@Nullable Break asBreak() {
        return verdict == Verdict.BROKEN ? new Finding.Break(status, problem, redirects == 0 ? "" : url) : null;
    }

    /** Returns why a search engine would not index the link's own URL, or null if nothing is known against it. */
    @Nullable
    String faultAsIndexEntry() {
        if (verdict == Verdict.BROKEN) {
            return detail();
        }
        return redirects > 0 ? "it redirects to " + url : page != null && page.noindex ? "it is marked noindex" : null;
    }
}
