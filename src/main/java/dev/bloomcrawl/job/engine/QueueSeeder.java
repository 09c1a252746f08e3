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
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Priority;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.pipeline.SavedPageFetcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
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

    /** Leaves a scan of the store or of the pages. */
    private static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final CrawlDirectory directory;
    private final PassSelection selection;
    private final HeldUrlReview held;
    private final QuickPass quick;
    private final UrlPolicy policy;
    private final Shard shard;
    private final LinkIntake intake;
    private final Committer committer;

    QueueSeeder(
            CrawlDirectory directory,
            UrlPolicy policy,
            Shard shard,
            LinkIntake intake,
            Committer committer,
            SavedPageFetcher.@Nullable Source saved) {
        this.directory = directory;
        KnownUrls known = new KnownUrls(policy, shard, directory.pages());
        this.quick = new QuickPass(known, committer, directory.scratch());
        this.selection = new PassSelection(known, quick, intake, committer, saved);
        this.held = new HeldUrlReview(policy, shard, intake);
        this.policy = policy;
        this.shard = shard;
        this.intake = intake;
        this.committer = committer;
    }

    /** Returns false if it was stopped first. */
    boolean run(BooleanSupplier stopped) throws IOException {
        Runnable step = stepUnless(stopped);
        try {
            // The seeds file only grows, so its size shows new seeds. A new scope mode needs new roots for all.
            String seeded = policy.settings.scope().mode() + " with origins " + Files.size(directory.seeds());
            if (!seeded.equals(shard.log.metadata(CrawlMetadata.SEEDED))) {
                admitAll(directory.seeds(), step);
                shard.log.put(CrawlMetadata.SEEDED, seeded);
            }
            reorder(step);
            selection.queueIfDue(step);
            String judged = seeded + " " + policy.signature()
                    + (policy.settings.dedup().pages() == Settings.PageDedup.SKIP ? " skip" : "")
                    + (policy.settings.scope().learn() ? "" : " all");
            if (policy.isOffline) {
                // The next run must release what this one holds.
                shard.log.put(CrawlMetadata.JUDGED, "");
            } else if (intake.hasPredicate() || !judged.equals(shard.log.metadata(CrawlMetadata.JUDGED))) {
                held.run(false, step);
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
            held.run(false, this::commitIfDue);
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
