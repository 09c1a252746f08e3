package dev.bloomcrawl.feature.audit;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a link ends, after any redirects.
 *
 * @param url the last URL
 * @param hops its redirects. A round trip for a cookie counts as none, and so does a folder's other spelling
 * @param status zero if no response came
 * @param problem in words, or empty
 * @param page the last URL's answer, or null if it has none
 * @param fragment that of the last Location which had one. It replaces the link's
 */
public record Destination(
        Verdict verdict,
        String url,
        List<Hop> hops,
        int status,
        String problem,
        Answers.@Nullable Answer page,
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

    /** One redirect, and where it leads. */
    public record Hop(int status, String to) {}

    static Destination unasked(Verdict verdict, String url, List<Hop> hops, String problem) {
        return new Destination(verdict, url, hops, 0, problem, null, null);
    }

    int redirects() {
        return hops.size();
    }

    /** Returns the place of its last URL among the crawl's, or -1 if that has no line. */
    public int number() {
        return page == null ? -1 : page.number();
    }

    boolean isPage() {
        return page != null && page.isPage();
    }

    /** Returns each redirect in words. */
    String path(Names names) {
        return hops.stream()
                .map(hop -> hop.status() + " to " + names.link(hop.to()))
                .collect(Collectors.joining(", "));
    }

    /** Returns its problem, and where that was met. */
    String detail() {
        return problem + (hops.isEmpty() ? "" : ", after redirects to " + url);
    }

    /** Returns null unless it is broken. */
    Finding.@Nullable Break asBreak() {
        return verdict == Verdict.BROKEN ? new Finding.Break(status, problem, hops.isEmpty() ? "" : url) : null;
    }

    /** Returns why a search engine would not index the link's own URL, or null if nothing is known against it. */
    @Nullable
    String faultAsIndexEntry() {
        if (verdict == Verdict.BROKEN) {
            return detail();
        }
        return !hops.isEmpty()
                ? "it redirects to " + url
                : page != null && page.noindex() ? "it is marked noindex" : null;
    }
}
