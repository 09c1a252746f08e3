package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.output.inspect.CrawlStatus.Sample;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** The rows of a summary that name what a crawl lacks, each with the way to get it. */
final class Gaps {
    /** What the user must do to ask for the failed URLs again, to ask for all again, and to go on with other settings. */
    record Remedies(String retry, String recrawl, String resume) {
        static final Remedies IN_A_CLUSTER = new Remedies(
                "crawl them anew, with their URLs as seeds", "start a new crawl with", "start a new crawl with");

        static Remedies in(Path directory) {
            String recrawl = Shell.command("recrawl", directory);
            return new Remedies(recrawl + " --failed", recrawl, Shell.command("resume", directory));
        }
    }

    private static final int SHOWN = 5;

    private final CrawlStatus status;
    private final Totals totals;
    private final Remedies remedies;
    private final List<String> rows = new ArrayList<>();

    private Gaps(CrawlStatus status, Remedies remedies) {
        this.status = status;
        this.totals = status.totals();
        this.remedies = remedies;
    }

    /** With {@code withFamilies}, the largest families of URLs that are held back get a row each. */
    static List<String> rows(CrawlStatus status, Remedies remedies, boolean withFamilies) {
        return new Gaps(status, remedies).all(withFamilies);
    }

    /** Returns whether pages are missing, although none may be queued. */
    static boolean any(CrawlStatus status) {
        Totals totals = status.totals();
        return totals.failed()
                        + totals.get(Count.CHALLENGES)
                        + totals.get(Count.LOGINS)
                        + totals.get(Count.SITEMAPS_REFUSED)
                        + totals.get(Count.TRUNCATED)
                        + totals.get(Count.RENDER_ERRORS)
                        + totals.get(Count.RENDERED_TOO_LATE)
                        + totals.get(Count.NOT_PRESSED)
                        + totals.get(Count.NOT_SAVED)
                        + totals.get(Count.UNREAD_NUMBERS)
                        + status.fields().count()
                        + totals.get(Count.NOT_SCROLLED)
                        + totals.get(Count.WITHOUT_TEXT)
                        + totals.get(Count.STALE)
                > 0;
    }

    /** Names the largest families of URLs that are held back. */
    static List<String> heldFamilies(CrawlStatus status) {
        Sample families = status.heldFamilies();
        List<String> lines = new ArrayList<>();
        families.causes().entrySet().stream()
                .limit(SHOWN)
                .forEach(each -> lines.add(each.getKey() + ": " + each.getValue()));
        if (families.count() > SHOWN) {
            lines.add("and " + Figures.count(families.count() - SHOWN) + " more; why explains any one URL");
        }
        return lines;
    }

    private List<String> all(boolean withFamilies) {
        String retry = remedies.retry();
        add("failed", totals.failed(), "page", "did not come, after all retries; to try again: " + retry);
        add(
                "bot checks",
                totals.get(Count.CHALLENGES),
                "page",
                "came as a challenge, which bloomcrawl never evades; have the site's owner allow its user agent, then: "
                        + retry);
        add(
                "login",
                totals.get(Count.LOGINS),
                "seed",
                "asked for a login; give it fetch.login, fetch.auth or fetch.cookies_file in a file of settings, then recrawl with -c FILE");
        add(
                "stale",
                totals.get(Count.STALE),
                "page",
                "came before and not now, so the exports keep the earlier content; to try again: " + retry);
        add(
                "no text",
                totals.get(Count.WITHOUT_TEXT),
                "PDF",
                "had only pictures, as a scan does; output.files saves them for an OCR program");
        add(
                "cut short",
                totals.get(Count.TRUNCATED),
                "page",
                "could be read only in part; raise limits.max_body, fetch.timeout, render.timeout or the heap, then recrawl");
        add(
                "unread",
                totals.get(Count.SITEMAPS_REFUSED),
                "sitemap",
                "could not be read in full; to try again: " + retry);
        list("unread", status.unreadSitemaps());
        addQuickPass();
        addRendering();
        list("field", status.fields());
        add(
                "field",
                status.fields().count() == 0 ? totals.get(Count.UNREAD_NUMBERS) : 0,
                "page",
                "had a text that gave no number, as it has none, several, or one that reads in two ways");
        add(
                "not saved",
                totals.get(Count.NOT_SAVED),
                "page",
                "could not be read again without a request, and kept the earlier content; to fetch them: "
                        + remedies.recrawl() + " --set output.files=true");
        add("not kept", totals.get(Count.NOT_KEPT), "page", "gave only links, for want of a match in scope.keep");
        add("copies", totals.get(Count.COPIES), "page", "had the content of an earlier one, which duplicate_of names");
        if (totals.get(Count.SAMPLES_OF_COPIES) > 0 && totals.get(Count.COPIES) == 0) {
            rows.add(
                    Summary.row(
                            "copies",
                            "most pages of a sample had the same text as an earlier one; --skip-duplicates would leave them out"));
        }
        addHeldUrls(withFamilies);
        if (totals.skipped(SkipReason.DUPLICATE) > 0) {
            list("learned", status.learned());
        }
        list("parked", status.parked());
        if (totals.queued() > 0) {
            list("down", status.down());
            list("slowed", status.slowed());
        }
        return rows;
    }

    private void addHeldUrls(boolean withFamilies) {
        long unproductive = totals.skipped(SkipReason.UNPRODUCTIVE);
        long nofollow = totals.skipped(SkipReason.NOFOLLOW);
        StringJoiner kinds = new StringJoiner(", and ");
        StringBuilder remedy = new StringBuilder(remedies.resume());
        if (unproductive > 0) {
            Optional<String> largest =
                    status.heldFamilies().causes().keySet().stream().findFirst();
            kinds.add(Figures.count(unproductive, "URL") + " like others that brought no new page"
                    + (withFamilies || largest.isEmpty() ? "" : ", such as " + largest.get()));
            remedy.append(" --set scope.learn=false");
        }
        if (nofollow > 0) {
            kinds.add(Figures.count(nofollow, "URL") + " with links only on pages that say nofollow");
            remedy.append(" --set politeness.nofollow=false");
        }
        if (unproductive + nofollow > 0) {
            rows.add(Summary.row("held back", kinds + "; to fetch them: " + remedy));
        }
        if (withFamilies) {
            heldFamilies(status).forEach(family -> rows.add(Summary.row("", family)));
        }
    }

    private void addQuickPass() {
        long trusted = totals.get(Count.TRUSTED);
        long samples = totals.get(Count.SAMPLED);
        add(
                "trusted",
                trusted,
                "URL",
                "went unasked, as the sitemap's date was unchanged and " + Figures.count(samples, "sample")
                        + " tested that; to ask for all: " + remedies.recrawl());
        list("distrusted", status.distrusted());
        if (totals.get(Count.QUICK) > 0
                && trusted + status.distrusted().count() == 0
                && status.stopReason() == StopReason.FINISHED) {
            rows.add(Summary.row(
                    "trusted",
                    samples > 0
                            ? "no URL, as so few had an unchanged sitemap date that all were samples"
                            : totals.get(Count.HAS_DATES) == 0
                                    ? "no URL, as no sitemap gave a lastmod; without those, --quick asks for every URL"
                                    : "no URL, as none had an unchanged sitemap date from before its last request"));
        }
    }

    private void addRendering() {
        String recrawl = remedies.recrawl();
        add(
                "shells",
                totals.get(Count.SHELLS),
                "page",
                "had scripts and next to no content, or a button that shows more; to run them in a browser: " + recrawl
                        + " --render");
        add(
                "unrendered",
                totals.get(Count.RENDER_ERRORS),
                "page",
                "may lack content, for the reason in render_error; mend that or raise render.timeout, then: "
                        + remedies.retry());
        add(
                "unrendered",
                totals.get(Count.RENDERED_TOO_LATE),
                "page",
                "came before samples showed that scripts add to them; their links were followed since, and for their text: "
                        + recrawl + " --render");
        add(
                "more",
                totals.get(Count.NOT_PRESSED),
                "page",
                "had a button that may show more, and that is not pressed unasked; to press it: " + recrawl
                        + " --set render.click=SELECTOR");
        add(
                "more",
                totals.get(Count.NOT_SCROLLED),
                "page",
                "had more to show on scrolling; to get it: " + recrawl + " --set render.scroll=true");
        add(
                "more",
                totals.get(Count.CLICK_MATCHES) == 0 ? totals.get(Count.CLICK_MISSES) : 0,
                "page",
                "went through the browser, and render.click matched nothing in any; check that selector");
        add(
                "sampled",
                totals.get(Count.NOT_SAMPLED),
                "page",
                "with scripts skipped the browser, as samples like them gained nothing from it; to render all: "
                        + recrawl + " --set render.mode=always");
        add(
                "requests",
                totals.get(Count.PAGES_WITH_MISSES),
                "rendered page",
                "made requests that were refused or failed; why names them for a page, and crawl.log for all");
        add(
                "pictures",
                totals.get(Count.SCREENSHOTS_CUT),
                "screenshot",
                "could not show the whole page; screenshot_truncated marks those lines");
    }

    private void add(String label, long count, String noun, String rest) {
        if (count > 0) {
            rows.add(Summary.row(label, Figures.count(count, noun) + " " + rest));
        }
    }

    private void list(String label, Sample sample) {
        sample.causes().entrySet().stream()
                .limit(SHOWN)
                .forEach(each -> rows.add(Summary.row(label, each.getKey() + ": " + each.getValue())));
        if (sample.count() > SHOWN && !sample.causes().isEmpty()) {
            rows.add(Summary.row(label, "and " + Figures.count(sample.count() - SHOWN) + " more, named in crawl.log"));
        }
    }
}
