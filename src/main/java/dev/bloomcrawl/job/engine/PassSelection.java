package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.Committer;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.UnreadSitemap;
import dev.bloomcrawl.pipeline.SavedPageFetcher;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Queues the known URLs and sitemaps that a new pass asks for. Its work can be repeated without harm. */
final class PassSelection {
    private static final int MOST_ORIGINS = 10_000;

    private final KnownUrls known;
    private final QuickPass quick;
    private final UrlPolicy policy;
    private final Shard shard;
    private final LinkIntake intake;
    private final Committer committer;

    /** Null unless the pass is offline. */
    private final SavedPageFetcher.@Nullable Source saved;

    PassSelection(
            KnownUrls known,
            QuickPass quick,
            LinkIntake intake,
            Committer committer,
            SavedPageFetcher.@Nullable Source saved) {
        this.known = known;
        this.quick = quick;
        this.policy = known.policy();
        this.shard = known.shard();
        this.intake = intake;
        this.committer = committer;
        this.saved = saved;
    }

    /** Does nothing if an earlier run has completed it. The step runs often, and may throw to end it early. */
    void queueIfDue(Runnable step) {
        String filter = shard.log.metadata(CrawlMetadata.SELECTION);
        if (filter != null && !filter.isEmpty()) {
            select(RecrawlFilter.parse(filter), step);
        }
    }

    private void select(RecrawlFilter filter, Runnable step) {
        Totals leftOut = new Totals();
        boolean isQuick = quick.isUndecided();
        Set<String> visitedOrigins = new HashSet<>();
        known.forEach(step, url -> {
            PageRecord line = url.line();
            // A copy goes with its original, as it must give the content if the original has gone or changed.
            boolean isChosen = filter.includes(line) || (line.duplicateOf() != null && isDue(line.duplicateOf()));
            if (!isChosen || (saved != null && !canBeReadOffline(url, saved, leftOut))) {
                KnownUrls.countGaps(url, leftOut);
            } else if (!isQuick || !quick.isDated(url)) {
                known.queue(url);
            } else if (visitedOrigins.add(url.url().origin())) {
                quick.queueSample(url);
            }
            // Forgetting an origin costs only one more request.
            if (visitedOrigins.size() > MOST_ORIGINS) {
                visitedOrigins.clear();
            }
        });
        if (saved == null) {
            new HeldUrlReview(policy, shard, intake).run(true, step);
            queueSitemaps(step);
        }
        shard.log.append(commit -> {
            commit.totals().addCounts(leftOut);
            commit.put(CrawlMetadata.SELECTION, "");
        });
        committer.commit();
    }

    /** Counts a page whose body is wanted and not saved. */
    private boolean canBeReadOffline(KnownUrls.Known url, SavedPageFetcher.Source bodies, Totals leftOut) {
        FetchHistory last = url.history();
        PageRecord content = last.content() == url.line().offset()
                ? url.line()
                : PageCodec.at(known.pages(), last.content(), Detail.WITHOUT_CONTENT);
        if (last.status() / 100 != 2 || (last.asset() && !content.isHtml())) {
            return false;
        }
        boolean isSaved = bodies.has(content);
        if (!isSaved && content.isHtml() && policy.keeps(content.url()) && known.isOwn(url)) {
            leftOut.add(Count.NOT_SAVED, 1);
        }
        return isSaved;
    }

    private boolean isDue(String url) {
        FetchHistory history = shard.log.history(policy.fingerprint(WebUrl.restore(url), Kind.PAGE));
        return history != null && history.due();
    }

    /** Queues the seed sitemaps and the unread ones. Those in robots.txt are queued only if this pass visits their origin. */
    private void queueSitemaps(Runnable step) {
        shard.store.forEachMetadata(Topic.SEED_SITEMAP, (url, nothing) -> {
            step.run();
            intake.offer(QueuedUrl.of(WebUrl.restore(url), Kind.SITEMAP, 0, null));
        });
        shard.store.forEachMetadata(Topic.UNREAD_SITEMAP, (url, note) -> {
            step.run();
            UnreadSitemap unread = UnreadSitemap.parse(note);
            if (unread != null) {
                intake.offer(QueuedUrl.of(WebUrl.restore(url), Kind.SITEMAP, unread.depth(), null));
                shard.log.put(Topic.UNREAD_SITEMAP.of(url), "");
            }
        });
    }
}
