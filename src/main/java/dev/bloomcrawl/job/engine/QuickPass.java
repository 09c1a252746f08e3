package dev.bloomcrawl.job.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.shard.Committer;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.SitemapDate;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.KnownUrls.Known;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which known URLs a pass of {@code recrawl --quick} can leave out. It works in three stages, each after the requests of
 * the one before:
 *
 * <ol>
 *   <li>The pass begins with the URLs that no sitemap has dated, and with one sample of each origin, so that its sitemaps are read.
 *   <li>It asks for those with a new date, and for a random sample of the others.
 *   <li>It asks for all the rest of an origin unless every sample has come back unchanged.
 * </ol>
 *
 * <p>A stage that a stop or a crash cuts short is repeated, which can only add requests. For the committing thread.
 */
record QuickPass(KnownUrls known, Committer committer, Path scratch) {
    /** So that a small site has enough samples too. */
    private static final int EXTRA_SAMPLES = 5;

    private enum Stage {
        SAMPLE,
        JUDGE
    }

    /** Returns the first value of {@link CrawlMetadata#QUICK}. */
    static String start(RecrawlFilter filter) {
        return Stage.SAMPLE + " " + filter.save();
    }

    boolean isUndecided() {
        return !requireNonNullElse(log().metadata(CrawlMetadata.QUICK), "").isEmpty();
    }

    /** Returns whether a URL came well and whole, with the present settings, after the edit that its sitemap last named. */
    boolean isDated(Known url) {
        return dateOf(url) != null;
    }

    /** Asks for a dated URL all the same, to test its sitemap. */
    void queueSample(Known url) {
        known.queue(url, commit -> {
            commit.put(
                    Topic.QUICK_SAMPLE.of(url.fingerprint().hex()), url.line().url());
            commit.totals().add(Count.SAMPLED, 1);
        });
    }

    /** Runs the next stage. Call it once the queues are idle. The step runs often, and may throw to end it early. */
    void advance(Runnable step) throws IOException {
        String[] saved = requireNonNull(log().metadata(CrawlMetadata.QUICK)).split(" ", 2);
        RecrawlFilter filter = RecrawlFilter.parse(saved[1]);
        if (Stage.valueOf(saved[0]) == Stage.SAMPLE) {
            sample(filter, step);
            log().put(CrawlMetadata.QUICK, Stage.JUDGE + " " + saved[1]);
        } else {
            judge(filter, step);
        }
        committer.commit();
    }

    /** Of an origin's n unchanged URLs it draws the square root of n and a few more, each with the same chance. */
    private void sample(RecrawlFilter filter, Runnable step) throws IOException {
        try (ScratchTable table = new ScratchTable(Files.createTempDirectory(scratch, "quick"))) {
            TextTable unchanged = new TextTable(table, "unchanged");
            TextTable passed = new TextTable(table, "passed");
            TextTable drawn = new TextTable(table, "drawn");
            forEachLeft(filter, step, url -> {
                if (isUnchanged(url)) {
                    unchanged.increment(url.url().origin());
                } else {
                    known.queue(url);
                }
            });
            committer.commit();
            Random chance = new Random(Hashes.of(log().metadata(CrawlMetadata.ID) + " " + known.policy().pass));
            forEachLeft(filter, step, url -> {
                String origin = url.url().origin();
                long all = unchanged.count(origin);
                long wanted = (long) Math.sqrt((double) all) + EXTRA_SAMPLES - drawn.count(origin);
                long left = all - passed.increment(origin) + 1;
                if (chance.nextLong(Math.max(1, left)) < wanted) {
                    drawn.increment(origin);
                    queueSample(url);
                }
            });
        }
    }

    private void judge(RecrawlFilter filter, Runnable step) {
        Store store = known.shard().store;
        store.forEachMetadata(Topic.QUICK_SAMPLE, (fingerprint, url) -> {
            step.run();
            String doubt = doubtOf(requireNonNull(store.history(Fingerprint.ofHex(fingerprint))));
            // An origin's first sample was drawn before its sitemap was read, and may have a new date.
            SitemapDate date = requireNonNull(
                    SitemapDate.parse(log().metadata(SitemapDate.keyOf(Fingerprint.ofHex(fingerprint)))));
            if (doubt != null && date.firstPass() < known.policy().pass && date.lastPass() == known.policy().pass) {
                log().put(
                                Topic.DISTRUSTED.of(WebUrl.restore(url).origin()),
                                "the sample " + url + " " + doubt + ", so all its URLs were asked for");
            }
        });
        Totals leftOut = new Totals();
        forEachLeft(filter, step, url -> {
            if (isUnchanged(url) && log().metadata(Topic.DISTRUSTED.of(url.url().origin())) == null) {
                leftOut.add(Count.TRUSTED, 1);
                KnownUrls.countGaps(url, leftOut);
            } else {
                known.queue(url);
            }
        });
        log().append(commit -> {
            commit.totals().addCounts(leftOut);
            commit.put(CrawlMetadata.QUICK, "");
        });
    }

    /** Returns why a sample speaks against its sitemap, or null if it does not. */
    private @Nullable String doubtOf(FetchHistory sample) {
        PageRecord line = PageCodec.at(known.pages(), sample.line(), Detail.WITHOUT_CONTENT);
        if (sample.due() || line.isFailed()) {
            return "could not be had";
        }
        return line.change() == Change.SAME ? null : "had changed while its date had not";
    }

    private void forEachLeft(RecrawlFilter filter, Runnable step, Consumer<Known> visitor) {
        known.forEach(step, url -> {
            if (filter.includes(url.line())) {
                visitor.accept(url);
            }
        });
    }

    /** A date counts only if this pass has read it again. */
    private boolean isUnchanged(Known url) {
        SitemapDate date = dateOf(url);
        return date != null && date.lastPass() == known.policy().pass;
    }

    private @Nullable SitemapDate dateOf(Known url) {
        PageRecord line = url.line();
        // A copy's content hangs on its original, which has a date of its own.
        boolean isWhole = url.history().status() / 100 == 2
                && url.history().settingsHash() == known.policy().extractionSettingsHash(known.isOwn(url))
                && !line.isFailed()
                && !line.isTruncated()
                && line.duplicateOf() == null;
        SitemapDate date = isWhole ? SitemapDate.parse(log().metadata(SitemapDate.keyOf(url.fingerprint()))) : null;
        return date != null && date.isCoveredBy(line.pass(), line.fetchedAt()) ? date : null;
    }

    private CommitLog log() {
        return known.shard().log;
    }
}
