package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.SitemapDate;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.UnreadSitemap;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.pipeline.parse.SitemapKind;
import dev.bloomcrawl.pipeline.parse.SitemapReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a sitemap's response, and queues the URLs that it lists. A sitemap gets no line. */
final class SitemapHandler {
    private static final Logger LOG = LoggerFactory.getLogger(SitemapHandler.class);

    /** The protocol allows one; more are met, and an endless nest must stop. */
    private static final int MAX_NESTED_INDEXES = 5;

    private final WorkerContext context;
    private final LinkIntake intake;

    SitemapHandler(WorkerContext context) {
        this.context = context;
        this.intake = context.intake();
    }

    /** Reads an answer as a sitemap if it is one, as a seed's may be too. Any other goes on. */
    Next<Visit> readIfSitemap(Lease lease, Visit visit) {
        FetchResult response = visit.response;
        if (visit.entry.kind() != Kind.SITEMAP && visit.entry.depth() > 0) {
            return Next.proceed(visit);
        }
        if (response.status() / 100 == 2 && response.botCheck() == null) {
            context.fetcher()
                    .gunzip(
                            response,
                            SitemapReader.MAX_BYTES,
                            SitemapKind.PROLOGUE,
                            start -> SitemapKind.of(start) != null);
            SitemapKind kind = SitemapKind.of(response.body().start(SitemapKind.PROLOGUE));
            if (kind != null) {
                return Next.end(read(lease, response, kind));
            }
        }
        // A seed may be as long as a sitemap. This one is no sitemap, so the usual limit applies.
        response.body().cutTo(context.settings().limits().maxBody());
        return Next.proceed(visit);
    }

    private Outcome read(Lease lease, FetchResult response, SitemapKind kind) {
        QueuedUrl entry = lease.entry();
        if (kind == SitemapKind.INDEX && entry.depth() >= MAX_NESTED_INDEXES) {
            return giveUp(lease, "its indexes are nested more than " + MAX_NESTED_INDEXES + " deep");
        }
        LinkIntake.Links links = kind == SitemapKind.INDEX
                ? intake.linksOf(entry.url(), Kind.SITEMAP, entry.depth() + 1)
                : intake.listedIn(entry.url());
        String fault;
        response.body().memory().takeUpTo(SitemapReader.MEMORY);
        try (InputStream body = response.body().open()) {
            fault = SitemapReader.read(body, kind, entry.url(), (url, lastmod) -> {
                links.accept(url);
                if (kind != SitemapKind.INDEX && !lastmod.isEmpty()) {
                    keepDate(url, lastmod);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        links.flush();
        if (response.isTruncated()) {
            fault = response.failure() != null ? response.outcome() : "it is over the size limit";
        }
        return finish(lease, fault, commit -> links.addTo(commit.totals()));
    }

    /** A quick pass compares it. A cluster has no later pass. */
    private void keepDate(WebUrl url, String lastmod) {
        UrlPolicy policy = context.policy();
        CommitLog log = context.shard().log;
        if (context.shard().isAlone() && policy.refusalAsPage(QueuedUrl.of(url, Kind.PAGE, 1, null)) == null) {
            MetadataKey key = SitemapDate.keyOf(policy.fingerprint(url, Kind.PAGE));
            SitemapDate before = policy.pass == 1 ? null : SitemapDate.parse(log.metadata(key));
            long since = before != null && before.text().equals(lastmod) ? before.firstPass() : policy.pass;
            String saved = new SitemapDate(lastmod, since, policy.pass).save();
            log.appendAndAwaitRoom(commit -> {
                commit.put(key, saved);
                commit.totals().set(Count.HAS_DATES, 1);
            });
        }
    }

    /** For a lease that should have brought a sitemap, and did not. */
    Outcome refuse(Lease lease, FetchResult response) {
        boolean succeeded = response.status() / 100 == 2 && response.failure() == null && response.botCheck() == null;
        return giveUp(lease, succeeded ? "it is not a sitemap" : response.outcome());
    }

    /** For a sitemap of which nothing was read. */
    Outcome giveUp(Lease lease, String cause) {
        if (GuessedSitemap.isAskedBy(lease)) {
            LOG.info("there is no sitemap at {}: {}", lease.entry().firstHop().url(), cause);
            return new Outcome.Done(List.of(), null, Outcome.NO_CHANGES);
        }
        return finish(lease, cause, Outcome.NO_CHANGES);
    }

    private static Outcome finish(Lease lease, @Nullable String fault, Consumer<Commit> more) {
        String problem = fault == null ? null : "the sitemap " + lease.url() + " could not be read in full: " + fault;
        if (problem != null) {
            LOG.warn("{}", problem);
        }
        return new Outcome.Done(lease.entry().chain(), null, commit -> {
            commit.totals().add(problem == null ? Count.SITEMAPS : Count.SITEMAPS_REFUSED, 1);
            if (problem != null) {
                commit.put(CrawlMetadata.LAST_PROBLEM, problem);
                String note = new UnreadSitemap(lease.entry().depth(), String.valueOf(fault)).save();
                commit.put(Topic.UNREAD_SITEMAP.of(lease.url().toString()), note);
                lease.entry()
                        .chain()
                        .forEach(hop ->
                                commit.put(Topic.UNREAD_SITEMAP.of(hop.url().toString()), note));
            }
            if (lease.entry().kind() != Kind.SITEMAP) {
                commit.put(Topic.SEED_SITEMAP.of(lease.url().toString()), "");
            }
            more.accept(commit);
        });
    }
}
