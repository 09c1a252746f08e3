package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.Answer;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.ContentKind;
import dev.bloomcrawl.parse.SitemapKind;
import dev.bloomcrawl.parse.SitemapReader;
import dev.bloomcrawl.store.HeldUrl;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.QueuedUrl.Kind;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.SkipReason;
import dev.bloomcrawl.url.WebUrl;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a worker does with its turn. Thread-safe. */
final class Visits {
    private static final Logger LOG = LoggerFactory.getLogger(Visits.class);
    private static final BodyRule SITEMAP_BODIES = BodyRule.successes(SitemapReader.MAX_BYTES);

    private final Rules rules;
    private final Shard shard;
    private final LinkIntake intake;
    private final Requests requests;
    private final Robots robots;
    private final Redirects redirects;
    private final Sitemaps sitemaps;
    private final PageReader pages;

    Visits(Rules rules, Shard shard, LinkIntake intake, Fetcher fetcher, Environment environment) {
        this.rules = rules;
        this.shard = shard;
        this.intake = intake;
        this.requests = new Requests(fetcher, shard, rules.settings.fetch().retries(), environment);
        this.robots = new Robots(rules, shard, requests, intake);
        this.redirects = new Redirects(rules, shard, intake, robots);
        this.sitemaps = new Sitemaps(shard, intake);
        this.pages = new PageReader(rules);
    }

    /** Serves a lease and ends it. If this throws, the crawl must stop. */
    void serve(Lease lease) {
        if (lease.isForRobots()) {
            robots.fetch(lease);
            return;
        }
        QueuedUrl entry = lease.entry();
        if (lease.linesGranted() < entry.linesOwed()) {
            redirects.cutShort(lease);
            return;
        }
        // Besides robots.txt, the rules may have been narrowed since it was queued.
        SkipReason refusal = robots.refusal(lease, entry);
        if (refusal != null) {
            refuse(lease, refusal);
            return;
        }
        BodyRule bodies = entry.kind() == Kind.SITEMAP
                ? SITEMAP_BODIES
                : new PageBodies(rules.settings.limits().maxBody(), entry.depth() == 0);
        try (Answer answer = requests.ask(lease, bodies)) {
            if (answer != null) {
                use(lease, answer);
            }
        }
    }

    private void refuse(Lease lease, SkipReason reason) {
        QueuedUrl entry = lease.entry();
        // This spelling stands for all of the page's, so a rule against "?utm_source=" must not cost the page.
        WebUrl plain = rules.withoutIgnoredParameters(entry.url());
        QueuedUrl respelled =
                plain == null ? null : entry.redirectedTo(plain, entry.kind(), entry.referrer(), entry.chain());
        if (respelled != null && robots.refusal(lease, respelled) == null) {
            shard.log.appendAndAwaitRoom(commit -> commit.rewrite(respelled));
            shard.frontier.again(lease, respelled);
            return;
        }
        QueuedUrl bare = QueuedUrl.of(entry.url(), entry.kind(), entry.depth(), entry.referrer());
        HeldUrl held = new HeldUrl(reason, rules.fingerprint(entry.url(), entry.kind()), true, bare);
        Completions.finish(shard, lease, entry.chain(), null, commit -> {
            commit.hold(held);
            commit.totals().skip(reason, 1);
        });
    }

    private void use(Lease lease, Answer answer) {
        QueuedUrl entry = lease.entry();
        PageRecord page = describe(entry, answer);
        String location = answer.redirect();
        WebUrl target = location == null ? null : entry.url().resolve(location);
        if (target != null) {
            redirects.follow(lease, page, target);
            return;
        }
        if (location != null) {
            page.fail(FetchError.PROTOCOL, "the redirect's Location is not an http(s) URL");
        }
        if (entry.kind() == Kind.SITEMAP || entry.depth() == 0) {
            requests.fetcher.gunzip(answer, SitemapReader.MAX_BYTES);
            SitemapKind kind =
                    answer.status() / 100 == 2 ? SitemapKind.of(answer.body().start(SitemapKind.PROLOGUE)) : null;
            if (kind != null) {
                sitemaps.read(lease, answer, kind);
                return;
            }
        }
        if (entry.kind() == Kind.SITEMAP) {
            sitemaps.refuse(lease, answer);
        } else {
            finishPage(lease, answer, page);
        }
    }

    private void finishPage(Lease lease, Answer answer, PageRecord page) {
        QueuedUrl entry = lease.entry();
        LinkIntake.Links links = intake.linksOf(entry.url(), Kind.PAGE, entry.depth() + 1);
        pages.read(entry.url(), answer, page, links);
        links.flush();
        String problem = page.error == null ? null : entry.url() + ": " + page.error.label() + ": " + page.errorDetail;
        if (problem != null) {
            LOG.info("failed: {}", problem);
        }
        Completions.finish(
                shard, lease, entry.chain(), entry.kind() == Kind.PAGE ? Completions.lineOf(page) : null, commit -> {
                    links.addTo(commit.totals());
                    commit.totals().add(Count.BODY_BYTES, Math.max(0, page.length));
                    commit.totals().add(Count.TRUNCATED, page.truncated ? 1 : 0);
                    if (problem != null) {
                        commit.put(Facts.LAST_PROBLEM, problem);
                    }
                });
    }

    private static PageRecord describe(QueuedUrl entry, Answer answer) {
        PageRecord page = new PageRecord(
                entry.url().toString(),
                entry.depth(),
                entry.referrer(),
                answer.startedAt(),
                answer.elapsedMillis(),
                entry.attempts() + 1);
        page.status = answer.status();
        page.contentType = ContentKind.essence(answer.contentType());
        page.length = answer.length();
        page.truncated = answer.isTruncated();
        Failure failure = answer.failure();
        if (failure != null) {
            page.fail(failure.error(), failure.detail());
        }
        return page;
    }
}
