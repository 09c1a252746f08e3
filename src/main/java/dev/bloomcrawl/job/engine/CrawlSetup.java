package dev.bloomcrawl.job.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.output.inspect.PassEnds;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import okhttp3.Cookie;

/**
 * Saves a crawl's id, seeds and settings when it is opened. It refuses a resumed crawl whose settings would change its
 * fingerprints.
 */
record CrawlSetup(CrawlDirectory directory, Settings settings, Store store, Disk disk) {

    void initialize(Seeds seeds) throws IOException {
        Commit first = new Commit(new Totals());
        first.put(CrawlMetadata.ID, Long.toHexString(ThreadLocalRandom.current().nextLong()));
        first.put(CrawlMetadata.IGNORE_PARAMS, ignoredParameters());
        first.put(CrawlMetadata.STRIPES, String.valueOf(settings.dedup().stripes()));
        store.write(first);
        disk.replace(directory.seeds(), out -> copy(seeds, seed -> true, out));
    }

    void requireSameFingerprints() {
        if (store.metadata(CrawlMetadata.ID) == null) {
            throw new CrawlException(
                    directory.state() + " has lost its contents; restore it, or start a new crawl", null);
        }
        requireSame("scope.ignore_params", CrawlMetadata.IGNORE_PARAMS, ignoredParameters());
        requireSame(
                "dedup.stripes",
                CrawlMetadata.STRIPES,
                String.valueOf(settings.dedup().stripes()));
    }

    /** Adds the seeds that are new to the crawl. */
    void addSeeds(Seeds seeds) throws IOException {
        UrlPolicy policy = UrlPolicy.readOnly(settings, store);
        disk.replace(directory.seeds(), out -> {
            Files.copy(directory.seeds(), out);
            copy(seeds, seed -> isNew(seed, policy), out);
        });
    }

    /** One that is known only in another way may still have to widen the scope, be released, or have its links followed. */
    private boolean isNew(WebUrl seed, UrlPolicy policy) {
        Fingerprint fingerprint = policy.fingerprint(seed, QueuedUrl.Kind.PAGE);
        return !store.isAdmitted(fingerprint)
                || LinkIntake.gainsAsSeed(store, fingerprint)
                || policy.scope.refusalOfStart(seed) == SkipReason.SCOPE
                || !policy.scope.isSeedOrigin(seed);
    }

    void requirePassIsOver() {
        if (!PassEnds.isPassOver(store)) {
            throw new ConfigException(
                    "the last pass was stopped before its end; finish it first, with \"bloomcrawl resume "
                            + directory.root() + "\"");
        }
    }

    /** Begins the next pass. The run that follows queues its URLs. */
    void beginPass(RecrawlFilter filter) {
        store.forget(Topic.QUICK_SAMPLE);
        store.forget(Topic.DISTRUSTED);
        Commit first = new Commit(store.totals());
        first.beginPass();
        boolean isQuick = filter.mode() == RecrawlFilter.Mode.QUICK;
        first.put(CrawlMetadata.QUICK, isQuick ? QuickPass.start(filter) : "");
        first.totals().set(Count.QUICK, isQuick ? 1 : 0);
        first.put(CrawlMetadata.SELECTION, filter.save());
        first.put(CrawlMetadata.OFFLINE, filter.mode() == RecrawlFilter.Mode.OFFLINE ? "true" : "");
        first.put(CrawlMetadata.ENDING, "");
        store.write(first);
    }

    /** A cookies file that was exported anew beats the cookies that were stored since the last one. */
    void adoptCookies() {
        List<Cookie> cookies = settings.fetch().credentials().cookies();
        String given =
                cookies.isEmpty() ? null : Fingerprint.of(cookies.toString()).hex();
        if (given != null && !given.equals(store.metadata(CrawlMetadata.GIVEN_COOKIES))) {
            store.forget(Topic.COOKIES);
            Commit commit = new Commit(store.totals());
            commit.put(CrawlMetadata.GIVEN_COOKIES, given);
            store.write(commit);
        }
    }

    void saveSettings(Configuration configuration) throws IOException {
        disk.replace(
                directory.settings(), out -> out.write(configuration.toYaml().getBytes(UTF_8)));
    }

    /** Gives parked hosts another try, and has each robots.txt asked for anew. */
    void forgetLastRun() {
        Topic.OF_ONE_RUN.forEach(store::forget);
    }

    private void requireSame(String key, MetadataKey note, String now) {
        String before = store.metadata(note);
        if (!now.equals(before)) {
            throw new ConfigException(key + " cannot change in a crawl, as it decides how URLs are remembered; keep "
                    + before + ", or start a new crawl");
        }
    }

    private String ignoredParameters() {
        return settings.scope().ignoreParams().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .sorted()
                .collect(Collectors.joining(", ", "[", "]"));
    }

    private static void copy(Seeds seeds, Predicate<WebUrl> wanted, OutputStream out) throws IOException {
        for (WebUrl seed; (seed = seeds.next()) != null; ) {
            if (wanted.test(seed)) {
                out.write((seed + "\n").getBytes(UTF_8));
            }
        }
    }
}
