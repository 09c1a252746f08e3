package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.url.Fingerprint;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The durable state of a crawl, which everything else is checked against. One thread at a time writes; any thread may
 * read. Every method throws {@link StoreException} when the disk fails or the store is closed.
 */
public interface Store extends AutoCloseable {
    /** Applies a commit atomically, and returns once it would survive a power cut. */
    void write(Commit commit);

    Totals totals();

    boolean isAdmitted(Fingerprint fingerprint);

    /** Returns null for a URL that has no line. */
    @Nullable
    FetchHistory history(Fingerprint fingerprint);

    /** Visits every URL ever admitted. */
    void forEachAdmitted(Consumer<Fingerprint> visitor);

    /** Visits the admissions after a number that is no lower than the latest checkpoint's, and maybe a few before. */
    void forEachAdmittedAfter(long number, Consumer<Fingerprint> visitor);

    /** Visits an origin's queue from a position on while the visitor says true. Returns whether it reached the end. */
    boolean readQueue(String origin, long from, Predicate<QueuedUrl> visitor);

    /** Returns the next origins, in a fixed order, that have a queue. The empty string comes before all. */
    List<String> queuedOriginsAfter(String origin, int limit);

    /** Visits the held URLs, the shallowest first. */
    void forEachHeld(Consumer<HeldUrl> visitor);

    /** Returns the number of lines that a host has. */
    long pagesOf(String host);

    @Nullable
    String metadata(MetadataKey key);

    /** Visits the name and text of each metadata entry of a topic. */
    void forEachMetadata(MetadataKey.Topic topic, BiConsumer<String, String> visitor);

    /** Drops all metadata of a topic. */
    void forget(MetadataKey.Topic topic);

    /** Moves all that was written into the store's tables, so that its write-ahead log is no longer needed. */
    void flush();

    @Override
    void close();
}
