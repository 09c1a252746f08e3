package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.base.disk.StaleStateException;
import dev.bloomcrawl.base.url.Canonicalizer;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.filter.FilterFile;
import dev.bloomcrawl.filter.FilterFormatException;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves the Bloom filter to {@code seen.bloom}, and loads or rebuilds it at the start. The file is only a cache of the
 * store. It holds every URL up to the admission number in its label, and no URL that the store lacks.
 */
public final class FilterCheckpoints {
    private static final Logger LOG = LoggerFactory.getLogger(FilterCheckpoints.class);
    private static final Pattern LABEL = Pattern.compile("crawl=(\\S+) plan=(\\S+) covers=(\\d{1,18}).*");

    /** Bounds the replay after a crash, however fast URLs come. */
    private static final long MOST_UNCOVERED = 1_000_000;

    private final Path file;
    private final Settings.Dedup settings;

    private final Disk disk;
    private final String id;
    private final String plan;
    private final String comparison;

    /** The last admission that the file on disk holds, or -1 if the file cannot be used. */
    private volatile long covered = -1;

    public FilterCheckpoints(Path file, Settings all, Store store, Disk disk) {
        this.file = file;
        this.settings = all.dedup();
        this.comparison = new Canonicalizer(all.scope().ignoreParams()).label();

        this.disk = disk;
        this.id = String.valueOf(store.metadata(CrawlMetadata.ID));
        this.plan = settings.expectedUrls() + "@" + settings.falsePositiveRate();
    }

    /** Refuses a filter that would leave the rest of the crawl less than two fifths of the heap. */
    public static void requireRoom(long filterBytes) {
        long heap = Runtime.getRuntime().maxMemory();
        if (filterBytes > heap / 5 * 3) {
            long megabytes = (filterBytes >> 20) + 1;
            throw new ConfigException("the filter needs " + megabytes + " MB, too much for a heap of " + (heap >> 20)
                    + " MB; run with JAVA_OPTS=-Xmx" + (2 * megabytes + 128) + "m, or lower dedup.expected_urls");
        }
    }

    /**
     * Returns a filter that holds exactly the store's URLs.
     *
     * @param ownStore true outside a cluster. A lost checkpoint then gives a warning, and one newer than the store an error
     */
    public BloomFilter recover(Store store, boolean ownStore) throws IOException {
        Totals totals = store.totals();
        BloomFilter loaded = ownStore || Files.exists(file) ? load(totals, ownStore) : null;
        if (loaded != null) {
            store.forEachAdmittedAfter(covered, url -> loaded.addHash(url.high(), url.low()));
            return loaded;
        }
        // The store lists URLs in hash order, which would overfill parts of a small filter. So it starts large enough.
        long keys = Math.max(settings.expectedUrls(), totals.get(Count.ADMITTED));
        requireRoom(BloomFilter.bytesNeeded(keys, settings.falsePositiveRate(), settings.stripes()));
        BloomFilter rebuilt = BloomFilter.create(keys, settings.falsePositiveRate(), settings.stripes());
        store.forEachAdmitted(url -> rebuilt.addHash(url.high(), url.low()));
        return rebuilt;
    }

    /** Returns whether so many URLs were admitted since the last checkpoint that the next should come early. */
    public boolean isOverdue(Totals totals) {
        return totals.get(Count.ADMITTED) - covered > Math.max(MOST_UNCOVERED, totals.get(Count.FILTER_BYTES) / 32);
    }

    /** Writes a checkpoint while the workers go on. Does nothing if no URL was admitted since the last one. */
    public synchronized void write(Shard shard, Committer committer) throws IOException {
        long covers = shard.seen.settledAdmissions();
        if (covers == covered) {
            return;
        }
        FilterFile checkpoint = new FilterFile(
                shard.seen.filter(), "crawl=" + id + " plan=" + plan + " covers=" + covers + " " + comparison);
        disk.replace(file, out -> {
            checkpoint.writeTo(out);
            // The copy may hold URLs that were admitted while it was made. The store must have them first.
            committer.commit();
        });
        covered = covers;
        shard.log.append(commit -> commit.checkpointed(covers, System.currentTimeMillis()));
    }

    private @Nullable BloomFilter load(Totals totals, boolean ownStore) throws IOException {
        if (Files.notExists(file)) {
            return totals.get(Count.CHECKPOINT_EPOCH_MILLIS) == 0 ? null : unusable("it is missing");
        }
        requireRoom(Math.min(Files.size(file), totals.get(Count.FILTER_BYTES)));
        FilterFile checkpoint;
        try (InputStream in = Files.newInputStream(file)) {
            checkpoint = FilterFile.readFrom(in);
        } catch (FilterFormatException e) {
            if (e.isNewerVersion()) {
                throw new CrawlException(file + " cannot be read: " + e.getMessage(), e);
            }
            return unusable(String.valueOf(e.getMessage()));
        }
        Matcher label = LABEL.matcher(checkpoint.label());
        if (!label.matches() || !label.group(1).equals(id) || !(checkpoint.filter() instanceof BloomFilter filter)) {
            return unusable("it is not this crawl's");
        }
        long covers = Long.parseLong(label.group(3));
        if (ownStore && covers > totals.get(Count.ADMITTED)) {
            throw new StaleStateException(List.of("move " + file + " away"));
        }
        if (covers < totals.get(Count.CHECKPOINT_COVERS) || covers > totals.get(Count.ADMITTED)) {
            return unusable("it is older or newer than the store");
        }
        if (!label.group(2).equals(plan)) {
            LOG.info("rebuilding the filter for its new size or rate");
            return null;
        }
        covered = covers;
        return filter;
    }

    private @Nullable BloomFilter unusable(String reason) {
        LOG.warn("{} cannot be used: {}; rebuilding it from the store, and nothing is lost", file, reason);
        return null;
    }
}
