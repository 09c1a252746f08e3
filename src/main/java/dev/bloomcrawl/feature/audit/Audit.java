package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.fetch.FolderSite;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs every rule over a crawl, in two passes. What grows with the crawl is on disk, or within a share of the heap. */
public final class Audit {
    /** A CDN hides mail addresses behind this path, and a script of its own turns them back. */
    private static final String MASKED_MAIL = "/cdn-cgi/l/email-protection";

    private static final Pattern LOCAL_FILE = Pattern.compile("(?is)\\s*(?:file|[a-z]):.*");

    /**
     * What the user has asked for.
     *
     * @param ignored a finding is left out if one of these is found in its link, or else in its page
     */
    public record Options(
            Set<Rule> skipped,
            List<Pattern> ignored,
            Names names,
            @Nullable Baseline baseline,
            @Nullable Subjects subjects) {
        public static Options of(
                Settings.Check settings,
                List<Pattern> alsoIgnored,
                Names names,
                @Nullable Baseline baseline,
                @Nullable Subjects subjects) {
            Set<Rule> skipped = EnumSet.noneOf(Rule.class);
            for (String name : settings.skip()) {
                try {
                    skipped.add(Rule.named(name));
                } catch (IllegalArgumentException e) {
                    throw new ConfigException("check.skip: there is no rule " + name + "; " + e.getMessage());
                }
            }
            return new Options(
                    skipped,
                    Stream.concat(settings.ignore().stream(), alsoIgnored.stream())
                            .toList(),
                    names,
                    baseline,
                    subjects);
        }

        public boolean ignores(String url) {
            return !ignored.isEmpty()
                    && !url.isEmpty()
                    && ignored.stream().anyMatch(pattern -> BoundedRegex.find(pattern, url));
        }
    }

    public final CrawlRecords records;
    public final Findings findings;
    public final SiteIndex index;
    public final Names names;
    public final ScratchTable table;
    public final MovedPages moves;

    /** Null for a whole site. */
    public final @Nullable Subjects subjects;

    private final List<Check> checks = new ArrayList<>();
    private final Incomplete coverage;
    private int number;

    /** Reads the crawl for the first time. */
    public Audit(CrawlRecords records, ScratchTable table, Options options) throws IOException {
        this.records = records;
        this.table = table;
        names = options.names();
        subjects = options.subjects();
        WebUrl start = subjects == null && names.folder() == null ? WebUrl.parse(records.firstSeed()) : null;
        findings = new Findings(table, options, start == null ? null : start.origin());
        index = new SiteIndex(records, table, names, subjects instanceof UrlList);
        moves = new MovedPages(this);
        coverage = new Incomplete(this);
        checks.addAll(List.of(
                coverage,
                new BrokenLink(this),
                new BrokenFragment(findings, index),
                new UnverifiedLink(findings),
                new RedirectChain(findings, names),
                new SoftNotFound(findings)));
        if (subjects == null) {
            checks.addAll(List.of(
                    new MixedContent(findings),
                    new BadCanonical(findings),
                    new BadSitemapEntry(this),
                    new MissingParts(findings),
                    new OrphanPage(this),
                    Repeats.ofTitles(this),
                    Repeats.ofDescriptions(this),
                    Repeats.ofContent(this)));
        }
    }

    /** Applies the rules. The observers are shown all that they are. */
    public void run(Check... observers) throws IOException {
        checks.addAll(List.of(observers));
        records.forEachPage(Detail.WITHOUT_CONTENT, this::visit);
        if (subjects != null) {
            subjects.forEach(this, this::visit);
        } else {
            records.forEachParked((origin, cause) -> records.store.readQueue(origin, 0, entry -> {
                if (entry.kind().hasLine()) {
                    visitUnlisted(entry.url().toString(), entry.referrer());
                }
                return true;
            }));
        }
        checks.forEach(Check::end);
    }

    public Incomplete.Coverage coverage() {
        return coverage.result();
    }

    private void visit(PageRecord line) {
        Place place = new Place(line.url(), number++);
        boolean own = records.policy.isOwn(QueuedUrl.of(WebUrl.restore(line.url()), Kind.PAGE, line.depth(), null));
        AuditedPage page = new AuditedPage(place, line, own);
        checks.forEach(check -> check.page(page));
        if (subjects != null) {
            return;
        }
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
        Answers.Answer answer = holder == null ? null : index.answerOf(holder);
        if (holder != null && answer != null && !answer.listsLinks() && answer.status() / 100 == 2) {
            visit(new Place(holder, answer.number()), Link.to(url));
        }
    }

    private void visit(Place from, Link link) {
        if (link.use() == Use.MALFORMED) {
            addBroken(
                    Rule.MALFORMED_LINK,
                    from,
                    link,
                    LOCAL_FILE.matcher(link.url()).matches()
                            ? "it names a file on one computer"
                            : "it is no valid URL");
            return;
        }
        FolderSite folder = names.folder();
        if (link.use() == Use.OFF_BASE && folder != null) {
            String lacks = "it lacks the base path " + folder.base().path();
            if (folder.wouldHold(WebUrl.restore(link.url()))) {
                addBroken(Rule.BROKEN_LINK, from, link, lacks);
            } else {
                findings.add(Finding.about(
                        Rule.UNVERIFIED_LINK, from, link, lacks + ", so another site on that host must have it"));
            }
            return;
        }
        if (link.url().contains(MASKED_MAIL)) {
            return;
        }
        Destination to = index.follow(link.url());
        if (to.page() == null
                && link.use().isEmbedded()
                && !records.settings().scope().assets()) {
            to = Destination.unasked(Verdict.LEFT_OUT, to.url(), List.of(), "");
        }
        for (Check check : checks) {
            check.link(from, link, to);
        }
    }

    private void addBroken(Rule rule, Place from, Link link, String problem) {
        findings.add(Finding.about(rule, from, link, problem).with(new Finding.Break(0, problem, "")));
    }
}
