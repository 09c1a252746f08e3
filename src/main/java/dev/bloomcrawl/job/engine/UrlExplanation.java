package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.config.Settings.DedupMode;
import dev.bloomcrawl.base.system.MemoryPlan;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.VouchedUrls;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.SitemapDate;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.UnreadSitemap;
import dev.bloomcrawl.feature.learn.Learner;
import dev.bloomcrawl.fetch.RobotsRules;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the answer of the {@code why} command for one URL. Its first line starts with one of a few fixed phrases,
 * which scripts may rely on.
 */
public final class UrlExplanation {
    private static final int LONGEST_CHAIN = 100;
    private static final Pattern PATH = Pattern.compile("(?s)([^/]*//[^/?#]*)([^?#]*)(.*)");
    private static final Pattern RESERVED = Pattern.compile("[+&=']");
    private static final Pattern SCHEME = Pattern.compile("[^/?#]*://");

    private final CrawlRecords records;
    private final UrlPolicy policy;
    private final WebUrl url;
    private final Fingerprint fingerprint;
    private final List<String> lines = new ArrayList<>();

    /** Says what became of a URL, in a few lines. */
    public static List<String> of(CrawlRecords records, String url) {
        return new UrlExplanation(records, url).lines();
    }

    /** Returns the URL that a typed one stands for, as it may lack its scheme. */
    public static WebUrl meaningOf(CrawlRecords records, String typed) {
        return new UrlExplanation(records, typed).url;
    }

    private UrlExplanation(CrawlRecords records, String typed) {
        this.records = records;
        this.policy = records.policy;
        String text = typed.strip();
        List<WebUrl> meanings = (SCHEME.matcher(text).lookingAt() ? Stream.of("") : Stream.of("https://", "http://"))
                .flatMap(scheme -> Stream.of(scheme + text, withEscapedPath(scheme + text)))
                .map(WebUrl::parse)
                .filter(Objects::nonNull)
                .map(parsed -> policy.withRoute(parsed, text, id -> false))
                .toList();
        if (meanings.isEmpty() || text.startsWith("/")) {
            throw new ConfigException("expected a whole http(s) URL, such as https://example.org/page");
        }
        this.url = Collections.max(meanings, Comparator.comparingInt(this::familiarity));
        this.fingerprint = policy.fingerprint(url, Kind.PAGE);
    }

    /** A site may link to {@code /C%2B%2B} and show its address as {@code /C++}. */
    private static String withEscapedPath(String url) {
        Matcher parts = PATH.matcher(url);
        return !parts.matches()
                ? url
                : parts.group(1)
                        + RESERVED.matcher(parts.group(2))
                                .replaceAll(sign ->
                                        "%%%02X".formatted((int) sign.group().charAt(0)))
                        + parts.group(3);
    }

    /** Ranks the URLs that a typed one may mean, by how much the crawl knows of each. */
    private int familiarity(WebUrl candidate) {
        Fingerprint page = policy.fingerprint(candidate, Kind.PAGE);
        if (records.store.history(page) != null) {
            return 3;
        }
        if (records.store.isAdmitted(page) || records.store.isAdmitted(policy.fingerprint(candidate, Kind.SITEMAP))) {
            return 2;
        }
        return Stream.of(Topic.ANSWERED, Topic.ROBOTS)
                        .anyMatch(topic -> records.store.metadata(topic.of(candidate.origin())) != null)
                ? 1
                : 0;
    }

    private List<String> lines() {
        FetchHistory history = records.store.history(fingerprint);
        boolean admitted = records.store.isAdmitted(fingerprint);
        boolean sitemap = records.store.isAdmitted(policy.fingerprint(url, Kind.SITEMAP));
        boolean settled = history != null && !history.due();
        boolean waits = !settled && (((admitted || sitemap) && explainQueued()) || explainHeld());
        UnreadSitemap unread = UnreadSitemap.parse(records.store.metadata(Topic.UNREAD_SITEMAP.of(url.toString())));
        if (unread != null && !waits) {
            lines.add("failed: this sitemap could not be read in full: " + unread.cause());
            lines.add("  to try it again, run recrawl with --failed");
        } else if (history != null) {
            explainFetched(records.lineAt(history.line()), history.gaps(), !waits);
        } else if (!waits && (admitted || sitemap)) {
            // A hop keeps its line back until its chain ends.
            lines.add(
                    sitemap || records.store.metadata(Topic.SEED_SITEMAP.of(url.toString())) != null
                            ? "fetched: as a sitemap, which gets no line"
                            : "queued: under another spelling, or as part of a redirect that is not finished");
        } else if (!waits) {
            explainUnknown();
        }
        return lines;
    }

    private void explainFetched(PageRecord line, Set<Gap> gaps, boolean withChain) {
        lines.add("fetched: " + line.outcome() + " at " + line.fetchedAt()
                + (line.has(Field.CHANGE) ? " (" + line.change().label() + ")" : ""));
        if (!line.url().equals(url.toString())) {
            lines.add("  as " + line.url() + ", which counts as the same URL");
        }
        if (line.isVolatile()) {
            lines.add("  it differed only where two requests in a row have differed too, which counts as no change");
        }
        SitemapDate date = SitemapDate.parse(records.store.metadata(SitemapDate.keyOf(fingerprint)));
        if (withChain
                && date != null
                && date.lastPass() == policy.pass
                && line.pass() < policy.pass
                && date.isCoveredBy(line.pass(), line.fetchedAt())
                && records.status().totals().get(Count.TRUSTED) > 0) {
            lines.add("  the quick pass " + policy.pass + " did not ask for it, as its sitemap's date is still "
                    + date.text());
        }
        if (line.duplicateOf() != null) {
            lines.add("  a copy of " + line.duplicateOf());
        }
        if (line.renderError() != null) {
            lines.add("  it could not be rendered, so its line may lack content: " + line.renderError());
        }
        Objects.requireNonNullElse(records.store.metadata(Topic.FAILED_REQUESTS.of(fingerprint.hex())), "")
                .lines()
                .forEach(miss -> lines.add("  a request of its scripts got nothing: " + miss));
        gaps.forEach(gap -> lines.add("  " + gap.explanation));
        if (line.isFailed()) {
            lines.add("  to try it again, run recrawl with --failed");
        }
        if (line.location() != null) {
            lines.add("  redirects to " + line.location());
        }
        if (withChain) {
            addChain(line.url(), line.referrer());
        }
    }

    private boolean explainQueued() {
        return !records.store.readQueue(url.origin(), 0, entry -> {
            if (!policy.fingerprint(entry.url(), Kind.PAGE).equals(fingerprint)) {
                return true;
            }
            String parked = records.store.metadata(Topic.PARKED.of(url.origin()));
            // The rules are applied when its turn comes, but their verdict is known already.
            SkipReason refusal = isClosedByRobots() ? SkipReason.ROBOTS : policy.refusal(entry);
            if (refusal != null) {
                keptOut(refusal);
            } else {
                lines.add(parked != null ? "parked: " + url.origin() + ": " + parked : "queued: " + whyWaiting(entry));
            }
            addChain(entry.url().toString(), entry.referrer());
            return false;
        });
    }

    private String whyWaiting(QueuedUrl entry) {
        Settings.Limits limits = policy.settings.limits();
        if (records.status().totals().get(Count.PAGES) >= limits.maxPages()) {
            return "the crawl has reached limits.max_pages";
        }
        String down = records.store.metadata(Topic.DOWN.of(url.origin()));
        if (down != null && !down.isEmpty()) {
            return "its host is down (" + down + ")" + (records.status().running() ? "" : "; resume the crawl");
        }
        if (records.store.pagesOf(url.host()) >= limits.maxPagesPerHost()) {
            return "its host has reached limits.max_pages_per_host";
        }
        return (entry.attempts() > 0 ? "it waits for try " + (entry.attempts() + 1) : "it waits for its turn")
                + (records.status().running() ? "" : "; resume the crawl");
    }

    private boolean explainHeld() {
        List<HeldUrl> found = new ArrayList<>();
        Fingerprint asSitemap = policy.fingerprint(url, Kind.SITEMAP);
        records.store.forEachHeld(held -> {
            if (held.fingerprint().equals(fingerprint) || held.fingerprint().equals(asSitemap)) {
                found.add(held);
            }
        });
        // One that was too deep may have come in by a shorter way since.
        found.removeIf(held -> !held.admitted() && records.store.isAdmitted(fingerprint));
        if (!found.isEmpty()) {
            keptOut(found.get(0).reason());
            if (found.get(0).reason().isLearned()) {
                // The log is never committed, so asking changes nothing.
                CommitLog log = new CommitLog(records.store, Long.MAX_VALUE);
                Learner learner = new Learner(
                        policy,
                        log,
                        records.store,
                        new VouchedUrls(log),
                        MemoryPlan.ofThisHeap(0, 1).learnerCache());
                lines.add("  " + learner.explain(found.get(0).entry()));
            }
            addChain(url.toString(), found.get(0).entry().referrer());
        }
        return !found.isEmpty();
    }

    private void explainUnknown() {
        SkipReason refusal = policy.refusal(QueuedUrl.of(url, Kind.PAGE, 1, null));

        if (refusal != null && refusal != SkipReason.DEPTH) {
            keptOut(refusal);
        } else if (isClosedByRobots()) {
            keptOut(SkipReason.ROBOTS);
        } else {
            lines.add("not seen: no link that was followed leads to " + url
                    + (records.status().totals().queued() > 0 ? " so far" : ""));
            lines.add(
                    "  links are not followed from error pages or, without --render, scripts; http and https, and www, make different URLs");
            if (!policy.settings.scope().assets()) {
                lines.add("  images, scripts and style sheets are fetched only with scope.assets");
            }
            if (policy.settings.dedup().mode() == DedupMode.BLOOM) {
                lines.add("  in bloom mode, the filter may also have taken it for seen");
            }
        }
    }

    private boolean isClosedByRobots() {
        String robots =
                policy.settings.politeness().robots() ? records.store.metadata(Topic.ROBOTS.of(url.origin())) : null;
        return robots != null && !new RobotsRules(url.origin(), robots, policy.agent).allows(url);
    }

    private void keptOut(SkipReason reason) {
        String detail = switch (reason) {
            case EXCLUDED, COSTLY_PATTERN -> policy.scope.patternsBehind(reason, url);
            case NOT_INCLUDED -> policy.settings.scope().include().toString();
            case SCOPE -> "the mode is " + policy.settings.scope().mode().name().toLowerCase(Locale.ROOT);
            case DEPTH -> "the limit is " + policy.settings.limits().maxDepth();
            case ROBOTS -> url.origin() + "/robots.txt";
            case UNSAFE -> {
                String action = SignedInScope.actionIn(url);
                yield action != null
                        ? "its URL names the action \"" + action + "\""
                        : "its link is a switch whose choice the account might keep, or has rel=nofollow, data-method, a confirmation, or a label such as \"Delete\"";
            }
            case TRAP, TOO_LONG, PREDICATE, DUPLICATE, NOFOLLOW, UNPRODUCTIVE, OFFLINE -> "";
        };
        lines.add("kept out: " + reason.description() + (detail.isEmpty() ? "" : ": " + detail));
    }

    private void addChain(String last, @Nullable String referrer) {
        Deque<String> chain = new ArrayDeque<>(List.of(last));
        String start = "a seed";
        for (String above = referrer; above != null && !chain.contains(above); ) {
            chain.push(above);
            PageRecord line = records.page(above);
            start = line == null ? "a sitemap, or a page that has no line yet" : start;
            start = chain.size() > LONGEST_CHAIN ? "a page far from the seeds" : start;
            above = line == null || chain.size() > LONGEST_CHAIN ? null : line.referrer();
        }
        lines.add(chain.size() == 1 ? "  it is a seed" : "  found by way of these links, from " + start + ":");
        if (chain.size() > 1) {
            chain.forEach(step -> lines.add("    " + step));
        }
    }
}
