package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs every rule over a crawl, in two passes. All that grows with the crawl is on disk, but for one bit for each URL. */
public final class Audit {
    /** A CDN hides mail addresses behind this path, and a script of its own turns them back. */
    private static final String MASKED_MAIL = "/cdn-cgi/l/email-protection";

    /**
     * What the user has asked for.
     *
     * @param ignored a finding is left out if one of these is found in its link, or else in its page
     */
    public record Options(Set<Rule> skipped, List<Pattern> ignored, Names names) {
        public static final Options NONE = new Options(Set.of(), List.of(), new Names(null));

        public boolean ignores(String url) {
            return !url.isEmpty() && ignored.stream().anyMatch(pattern -> BoundedRegex.find(pattern, url));
        }
    }

    public final CrawlRecords records;
    public final Findings findings;
    public final SiteIndex index;
    public final Names names;
    public final ScratchTable table;

    private final List<Check> checks = new ArrayList<>();
    private final Incomplete coverage;
    private int number;

    /** Reads the crawl for the first time. */
    public Audit(CrawlRecords records, ScratchTable table, Options options) throws IOException {
        this.records = records;
        this.table = table;
        names = options.names();
        findings = new Findings(table, options);
        index = new SiteIndex(records, table, names);
        coverage = new Incomplete(this);
        checks.addAll(List.of(
                coverage,
                new BrokenLink(findings),
                new BrokenFragment(findings),
                new UnverifiedLink(findings),
                new RedirectChain(findings),
                new MixedContent(findings),
                new BadCanonical(findings),
                new BadSitemapEntry(this),
                new SoftNotFound(findings),
                new MissingParts(findings),
                new OrphanPage(this),
                Repeats.ofTitles(this),
                Repeats.ofDescriptions(this),
                Repeats.ofContent(this)));
    }

    /** Applies the rules. The observers are shown all that they are. */
    public void run(Check... observers) throws IOException {
        checks.addAll(List.of(observers));
        records.forEachPage(this::visit);
        records.forEachParked((origin, cause) -> records.store.readQueue(origin, 0, entry -> {
            if (entry.kind().hasLine()) {
                visitUnlisted(entry.url().toString(), entry.referrer());
            }
            return true;
        }));
        checks.forEach(Check::end);
    }

    public Incomplete.Coverage coverage() {
        return coverage.result();
    }

    private void visit(PageRecord line, FetchHistory history) {
        Place place = new Place(line.url(), number++);
        boolean own = records.policy.isOwn(QueuedUrl.of(WebUrl.restore(line.url()), Kind.PAGE, line.depth(), null));
        AuditedPage page = new AuditedPage(place, line, history.digest(), own);
        checks.forEach(check -> check.page(page));
        if (line.status() < 400 && line.audit() != null) {
            line.audit().links().forEach(link -> visit(place, link));
        } else if (line.status() < 400 && line.has(Field.LINKS)) {
            line.links().forEach(url -> visit(place, Link.to(url)));
        }
        visitUnlisted(line.url(), line.referrer());
    }

    /** Where a page's line does not list its links, those that were first found on it stand for them. */
    private void visitUnlisted(String url, @Nullable String referrer) {
        String holder = records.firstLinker(url, referrer);
        SiteIndex.Answer answer = holder == null ? null : index.answerOf(holder);
        if (holder != null && answer != null && !answer.listsLinks && answer.status / 100 == 2) {
            visit(new Place(holder, answer.number), Link.to(url));
        }
    }

    private void visit(Place from, Link link) {
        if (link.use() == Use.MALFORMED) {
            findings.add(Finding.about(Rule.MALFORMED_LINK, from, link, "it is no valid URL")
                    .with(new Finding.Break(0, "it is no valid URL", "")));
            return;
        }
        if (link.url().contains(MASKED_MAIL)) {
            return;
        }
        Destination to = index.follow(link.url());
        if (to.page() == null
                && link.use().isEmbedded()
                && !records.settings().scope().assets()) {
            to = new Destination(Verdict.LEFT_OUT, to.url(), 0, 0, "", null, null);
        }
        for (Check check : checks) {
            check.link(from, link, to);
        }
    }
}
