package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.feature.render.PageParts.Additions;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.pipeline.parse.ScriptProfile;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for {@code render.mode: auto}, which pages with scripts and text go through the browser. It sorts them into
 * {@linkplain PageFamily families}, has a few of each rendered, and learns from those. Thread-safe.
 */
final class Sampler {
    /** Once an origin has so many families that gain nothing, its new ones are drawn more widely. */
    private static final int FAMILIES_OF_ONE_WIDTH = 40;

    private static final long CACHE_BYTES = 8 << 20;

    enum Choice {
        RENDER,
        /** Render it, and {@linkplain #end tell} what that added. */
        SAMPLE,
        SKIP
    }

    private final CommitLog log;
    private final long pass;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition sampled = lock.newCondition();
    private final LruCache<PageFamily> recent = new LruCache<>(CACHE_BYTES);

    /** The families that have a sample in the browser, and so must stay in memory. */
    private final Map<String, PageFamily> sampling = new HashMap<>();

    Sampler(CommitLog log, long pass) {
        this.log = log;
        this.pass = pass;
    }

    /** Returns the name of a page's family. */
    String familyOf(WebUrl url, ScriptProfile scripts, boolean offersMore) {
        String widest = url.origin() + " " + offersMore;
        String wider = widest + " " + shapeOf(url) + scripts.files();
        MetadataKey counter = Topic.RENDER_FAMILY.of(url.origin());
        lock.lock();
        try {
            int families = Integer.parseInt(Objects.requireNonNullElse(log.metadata(counter), "0"));
            String[] widths = {wider + scripts.details(), wider, widest};
            for (int width = 0; ; width++) {
                String name = Fingerprint.of(widths[width]).hex();
                if (recent.get(name) != null || log.metadata(Topic.RENDER_FAMILY.of(name)) != null) {
                    return name;
                }
                if (families < (width + 1) * FAMILIES_OF_ONE_WIDTH || width == widths.length - 1) {
                    log.put(counter, String.valueOf(families + 1));
                    save(name, find(name));
                    return name;
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * Chooses for a page, after waiting for any samples that the choice depends on.
     *
     * @param wasRendered in the last pass. It is rendered again, or its text could change only because of the way that it is read
     */
    Choice choose(String name, boolean wasRendered) throws InterruptedException {
        lock.lock();
        try {
            PageFamily family = find(name);
            for (; !family.wantsAFirstSample() && family.isUndecided(); family = find(name)) {
                sampled.await();
            }
            if (family.isSettled()) {
                return Choice.RENDER;
            }
            boolean isSample = family.countPage() || wasRendered || family.wantsAFirstSample() || family.isRendered();
            if (isSample) {
                family.samplesInFlight++;
                sampling.put(name, family);
            }
            save(name, family);
            return isSample ? Choice.SAMPLE : Choice.SKIP;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Ends a sample.
     *
     * @param added null if the sample showed nothing
     * @param failed it showed nothing, and will not be tried again
     */
    void end(String name, @Nullable Additions added, boolean failed) {
        lock.lock();
        try {
            PageFamily family = find(name);
            if (--family.samplesInFlight == 0) {
                sampling.remove(name);
            }
            sampled.signalAll();
            if (added != null) {
                family.add(added);
            }
            if (failed) {
                family.sampleFailed();
            }
            save(name, family);
            if (family.isRendered()) {
                log.put(CrawlMetadata.RENDER_REVISITS_DUE, name);
            }
        } finally {
            lock.unlock();
        }
    }

    private PageFamily find(String name) {
        PageFamily known = sampling.containsKey(name) ? sampling.get(name) : recent.get(name);
        return known != null ? known : new PageFamily(log.metadata(Topic.RENDER_FAMILY.of(name)), pass);
    }

    private void save(String name, PageFamily family) {
        recent.put(name, family, family.weight());
        log.put(Topic.RENDER_FAMILY.of(name), family.save(pass));
    }

    /** Returns a URL's section and depth, and the names of its parameters. */
    private static String shapeOf(WebUrl url) {
        String[] segments = url.path().replaceFirst("/$", "").split("/+", -1);
        String query = url.withoutRoute().toString().substring(url.pathEnd());
        return (segments.length > 2 ? segments[1].replaceAll("\\d+", "") : "")
                + "/" + Math.min(segments.length, 4)
                + query.replaceAll("=[^&]*", "");
    }
}
