package dev.bloomcrawl.job.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.Committer;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.HeldFamily;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Priority;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.UnreadSitemap;
import dev.bloomcrawl.pipeline.SavedPageFetcher;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills the queues before the first request. It admits the seeds, queues the known URLs of a new pass, and releases
 * the held URLs that new settings allow. Each step can be repeated without harm, and is marked as done only when it is
 * complete.
 */
final class QueueSeeder {
    private static final Logger LOG = LoggerFactory.getLogger(QueueSeeder.class);

    private static final int MOST_ORIGINS = 10_000;

    /** Leaves a scan of the store or of the pages. */
    private static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final CrawlDirectory directory;
    private final KnownUrls known;
    private final QuickPass quick;
    private final UrlPolicy policy;
    private final Shard shard;
    private final LinkIntake intake;
    private final Committer committer;

    /** Null unless the pass is offline. */
    private final SavedPageFetcher.@Nullable Source saved;

    QueueSeeder(
            CrawlDirectory directory,
            UrlPolicy policy,
            Shard shard,
            LinkIntake intake,
            Committer committer,
            SavedPageFetcher.@Nullable Source saved) {
        this.directory = directory;
        this.known = new KnownUrls(policy, shard, directory.pages());
        this.quick = new QuickPass(known, committer, directory.scratch());
        this.saved = saved;
        this.policy = policy;
        this.shard = shard;
        this.intake = intake;
        this.committer = committer;
    }

    /** Returns false if it was stopped first. */
    boolean run(BooleanSupplier stopped) throws IOException {
        Runnable step = stepUnless(stopped);
        try {
            // The seeds file only grows, so its size shows new seeds. A new scope mode needs new roots for the old
            // ones.

            String seeded = policy.settings.scope().mode() + " with origins " + Files.size(directory.seeds());
            if (!seeded.equals(shard.log.metadata(CrawlMetadata.SEEDED))) {
                admitAll(directory.seeds(), step);
                shard.log.put(CrawlMetadata.SEEDED, seeded);
            }
            reorder(step);
            String filter = shard.log.metadata(CrawlMetadata.SELECTION);
            if (filter != null && !filter.isEmpty()) {
                select(RecrawlFilter.parse(filter), step);
            }
            String judged = seeded + " " + policy.signature()
                    + (policy.settings.dedup().pages() == Settings.PageDedup.SKIP ? " skip" : "")
                    + (policy.settings.scope().learn() ? "" : " all");
            if (saved != null) {
                // The next run must release what this one holds.
                shard.log.put(CrawlMetadata.JUDGED, "");
            } else if (intake.hasPredicate() || !judged.equals(shard.log.metadata(CrawlMetadata.JUDGED))) {
                reconsiderHeld(false, step);
                shard.log.put(CrawlMetadata.JUDGED, judged);
            }
            committer.commit();
            return true;
        } catch (Stopped e) {
            return false;
        }
    }

    /** Returns whether a quick pass has yet to decide on some URLs. */
    boolean hasMore() {
        return quick.isUndecided();
    }

    /** For when the queues are idle: runs the next stage of a quick pass, and returns false if there is none. */
    boolean queueMore(BooleanSupplier stopped) throws IOException {
        // At the page limit, samples may still be due.
        if (!hasMore()
                || shard.log.totals().get(Count.PAGES)
                        >= policy.settings.limits().maxPages()) {
            return false;
        }
        try {
            quick.advance(stepUnless(stopped));
        } catch (Stopped e) {
            LOG.info("the next run repeats this stage of the quick pass");
        }
        return true;
    }

    /** Admits seeds that are not in the file. */
    void add(List<WebUrl> seeds) {
        boolean widensScope = seeds.stream().anyMatch(seed -> policy.scope.refusalOfStart(seed) == SkipReason.SCOPE);
        for (WebUrl given : seeds) {
            WebUrl seed = policy.settings.render().isOn() ? given : given.withoutRoute();
            shard.log.put(Topic.ADDED_SEED.of(seed.toString()), "");
            admit(seed);
            commitIfDue();
        }
        if (widensScope && policy.settings.scope().checkExternal()) {
            committer.commit();
            reconsiderHeld(false, this::commitIfDue);
        }
    }

    private void admitAll(Path seeds, Runnable step) throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(seeds, US_ASCII)) {
            for (String line; (line = lines.readLine()) != null; ) {
                step.run();
                admit(WebUrl.restore(line));
            }
        }
        shard.store.forEachMetadata(Topic.ADDED_SEED, (url, nothing) -> {
            step.run();
            admit(WebUrl.restore(url));
        });
    }

    private void admit(WebUrl seed) {
        policy.addSeed(seed);
        SkipReason refusal = intake.offer(QueuedUrl.of(seed, Kind.PAGE, 0, null));
        if (refusal != null) {
            LOG.warn("the seed {} is {}", seed, refusal.description());
        }
    }

    /** Gives the queued URLs their priorities anew, if {@code scope.first} has changed. */
    private void reorder(Runnable step) {
        String patterns = policy.settings.scope().first().toString();
        if (patterns.equals(Objects.requireNonNullElse(shard.log.metadata(CrawlMetadata.ORDERED), "[]"))) {
            return;
        }
        // A stop in the midst leaves them in neither order.
        shard.log.put(CrawlMetadata.ORDERED, "");
        committer.commit();
        for (List<String> origins = shard.store.queuedOriginsAfter("", 1000);
                !origins.isEmpty();
                origins = shard.store.queuedOriginsAfter(origins.get(origins.size() - 1), 1000)) {
            origins.forEach(origin -> shard.store.readQueue(origin, 0, entry -> {
                step.run();
                // One that waits for another try keeps its turn.
                if (entry.notBefore() == 0
                        && Math.min(entry.priority(), Priority.USUAL)
                                != Math.min(shard.priorityOf(entry), Priority.USUAL)) {
                    shard.log.append(commit -> commit.move(entry, shard.rankOf(entry)));
                }
                return true;
            }));
        }
        shard.log.put(CrawlMetadata.ORDERED, patterns);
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
            reconsiderHeld(true, step);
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

    private void reconsiderHeld(boolean robotsMayHaveChanged, Runnable step) {
        Set<SkipReason> loosened = EnumSet.noneOf(SkipReason.class);
        Map<SkipReason, Long> stillHeld = new EnumMap<>(SkipReason.class);
        if (!policy.settings.scope().learn()) {
            HeldFamily.forgetAll(shard.store, shard.log);
        }
        shard.store.forEachHeld(held -> {
            step.run();
            boolean mayBeFree = robotsMayHaveChanged
                    || held.reason() != SkipReason.ROBOTS
                    || !policy.settings.politeness().robots();
            if (mayBeFree && reconsider(held)) {
                loosened.add(held.reason());
            } else {
                stillHeld.merge(held.reason(), 1L, Long::sum);
            }
        });
        // Or else the summary would go on naming a gap that has been closed.
        loosened.stream()
                .filter(SkipReason::holdsEveryUrl)
                .forEach(reason -> shard.log.append(commit -> commit.totals()
                        .skip(
                                reason,
                                stillHeld.getOrDefault(reason, 0L)
                                        - commit.totals().skipped(reason))));
    }

    /** Returns whether it was released. */
    private boolean reconsider(HeldUrl held) {
        QueuedUrl stored = held.entry();
        // A page that was only checked as an outward link is read for its links once it is the crawl's own.
        boolean wasOnlyChecked = stored.kind() == Kind.REVISIT;
        QueuedUrl entry = wasOnlyChecked && policy.isSeed(stored.url())
                ? QueuedUrl.of(stored.url(), Kind.REVISIT, 0, null)
                : stored;
        SkipReason refusal = wasOnlyChecked
                ? policy.refusalAsPage(entry)
                : held.admitted() ? policy.refusal(entry) : intake.refusal(entry);
        if (refusal != null || isInForce(held.reason())) {
            return false;
        }
        boolean wantsCopies =
                held.reason() == SkipReason.DUPLICATE && policy.settings.dedup().pages() != Settings.PageDedup.SKIP;
        shard.release(held, wantsCopies ? entry.withHint(QueuedUrl.Hint.WANTED) : entry);
        return true;
    }

    /** For the rules that the URL alone does not show. */
    private boolean isInForce(SkipReason reason) {
        return switch (reason) {
            case UNSAFE -> !policy.settings.scope().unsafeLinks();
            case NOFOLLOW -> policy.settings.politeness().obeysNofollow();
            case UNPRODUCTIVE -> policy.settings.scope().learn();
            default -> false;
        };
    }

    private Runnable stepUnless(BooleanSupplier stopped) {
        return () -> {
            if (stopped.getAsBoolean()) {
                throw new Stopped();
            }
            commitIfDue();
        };
    }

    private void commitIfDue() {
        if (shard.log.isWorthCommitting()) {
            committer.commit();
        }
    }
}
