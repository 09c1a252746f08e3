package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Judges whether each URL of a site that has moved leads to its own page, and keeps a row for each. For one thread. */
public final class MovedPages {
    /** The worst first. */
    public enum Result {
        BROKEN,
        WRONG_PAGE,
        UNVERIFIED,
        CHANGED,
        TEMPORARY,
        MOVED,
        SAME_URL;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** One old URL. Its hops are the statuses of its redirects. */
    public record Row(Result result, String oldUrl, String hops, String newUrl, String oldTitle, String newTitle) {}

    private enum Likeness {
        SAME,
        OTHER,
        UNKNOWN
    }

    private final Audit audit;
    private final TextTable titles;
    private final TextTable rows;
    private long size;
    private long pages;

    MovedPages(Audit audit) {
        this.audit = audit;
        titles = new TextTable(audit.table, "old title");
        rows = new TextTable(audit.table, "move");
    }

    public long size() {
        return size;
    }

    /** Visits them by their results. */
    public void forEach(Consumer<Row> visitor) {
        rows.forEach(
                "",
                row -> visitor.accept(new Row(
                        Result.valueOf(row.get(0)), row.get(1), row.get(2), row.get(3), row.get(4), row.get(5))));
    }

    /** Takes every old title first. A part that many have is the site's name, and tells no page. */
    void countTitle(String title) {
        pages++;
        PageLikeness.partsOf(title).forEach(titles::increment);
    }

    @SuppressWarnings("EnumOrdinal") // It sorts the rows.
    void judge(OldSite.Page old) {
        Destination to = audit.index.follow(old.newUrl());
        PageRecord now = to.verdict() == Verdict.GOOD ? audit.records.wholePage(to.url()) : null;
        Result result = now != null
                ? resultOf(old, to, now)
                : to.verdict() == Verdict.BROKEN ? Result.BROKEN : Result.UNVERIFIED;
        rows.put(
                TextTable.join(result.ordinal(), old.oldUrl()),
                result,
                old.oldUrl(),
                to.hops().stream().map(hop -> String.valueOf(hop.status())).collect(Collectors.joining(" ")),
                audit.names.link(to.url()),
                old.title(),
                now == null ? to.problem() : now.title());
        size++;
    }

    private Result resultOf(OldSite.Page old, Destination to, PageRecord now) {
        Likeness likeness = compare(old, to, now);
        String titles = ": \"" + now.title() + "\", and not \"" + old.title() + "\"";
        if (to.redirects() == 0) {
            return likeness == Likeness.OTHER
                    ? add(Result.CHANGED, Rule.CHANGED_CONTENT, old, "it now gives other content" + titles)
                    : Result.SAME_URL;
        }
        String where = "it redirects to " + audit.names.link(to.url());
        if (likeness == Likeness.OTHER) {
            return add(Result.WRONG_PAGE, Rule.WRONG_REDIRECT, old, where + ", which is another page" + titles);
        }
        if (likeness == Likeness.UNKNOWN) {
            return add(
                    Result.UNVERIFIED,
                    Rule.UNVERIFIED_LINK,
                    old,
                    where + ", and the old page had no title or text of its own to compare");
        }
        return to.hops().stream().allMatch(hop -> hop.status() == 301 || hop.status() == 308)
                ? Result.MOVED
                : add(
                        Result.TEMPORARY,
                        Rule.TEMPORARY_REDIRECT,
                        old,
                        where + ", but only for now: " + to.path(audit.names));
    }

    private Likeness compare(OldSite.Page old, Destination to, PageRecord now) {
        if (!old.isHtml() || !now.isHtml()) {
            return old.isHtml() == now.isHtml() ? Likeness.SAME : Likeness.OTHER;
        }
        List<String> oldParts = PageLikeness.partsOf(old.title());
        List<String> own = oldParts.stream().filter(this::tellsAPage).toList();
        List<String> newParts = PageLikeness.partsOf(now.title());
        List<String> newNames = new ArrayList<>(newParts);
        PageAudit facts = now.audit();
        if (facts != null && facts.heading() != null) {
            newNames.addAll(PageLikeness.partsOf(facts.heading()));
        }
        // The rarest part is the page's own name. Another may be its section's, whose index page has that too.
        long rarest = own.stream().mapToLong(titles::count).min().orElse(0);
        if (own.stream().anyMatch(part -> titles.count(part) == rarest && newNames.contains(part))) {
            return Likeness.SAME;
        }
        boolean isAnotherOldPage = newParts.stream().anyMatch(part -> !oldParts.contains(part) && tellsAPage(part));
        if (PageLikeness.hasText(old.sketch())) {
            return !isAnotherOldPage && PageLikeness.hasSameText(old.sketch(), now) ? Likeness.SAME : Likeness.OTHER;
        }
        boolean wentToTheFront = isFront(to.url()) && !isFront(old.oldUrl());
        return !own.isEmpty() || isAnotherOldPage || wentToTheFront ? Likeness.OTHER : Likeness.UNKNOWN;
    }

    /** In a large site, a page under a second URL has its title too. */
    private boolean tellsAPage(String part) {
        long uses = titles.count(part);
        return uses == 1 || (uses > 0 && uses <= Math.min(3, pages / 10));
    }

    private static boolean isFront(String url) {
        WebUrl parsed = WebUrl.restore(url);
        return parsed.path().matches("/(?:index\\.\\w+)?") && !parsed.hasQuery();
    }

    private Result add(Result result, Rule rule, OldSite.Page old, String detail) {
        audit.findings.add(Finding.about(rule, new Place(old.oldUrl(), -1), Link.to(old.newUrl()), detail));
        return result;
    }
}
