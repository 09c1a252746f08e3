package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.pipeline.PageOutput;
import dev.bloomcrawl.pipeline.Visit;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * One output of a crawl, kept in step with the store. To add one, implement this and list it in {@link Outputs}.
 *
 * <p>Workers {@linkplain #stage stage} pages. For each commit, the committer then calls {@link #plan} and {@link
 * #write}, writes the store, and calls {@link #publish}. A crash before the store is written leaves a surplus, which
 * {@link #recover} removes.
 */
interface Sink extends PageOutput, Closeable {
    /**
     * What a sink is made from.
     *
     * @param warcBytes the size at which a new WARC file is started
     */
    record Context(CrawlDirectory directory, Settings settings, Disk disk, long warcBytes) {}

    /**
     * Changes nothing, and returns the steps that would set aside what recovery must not destroy. Usually there are none.
     *
     * @param afterCrash the last run may have written one commit that the store lacks
     */
    default List<String> surplus(Store store, boolean afterCrash) throws IOException {
        return List.of();
    }

    /** Brings the output to where the store says that it is. Called once, before any page is staged. */
    default void recover(Store store, CommitLog log) throws IOException {}

    @Override
    default void stage(Visit visit) throws IOException {}

    /** Records in a commit what the output will be after it. Runs under the commit log's lock, so it must be quick. */
    default void plan(Commit commit) throws IOException {}

    /** Returns once the commit's part of the output would survive a power cut. */
    default void write(Commit commit) throws IOException {}

    /** Makes visible what the store now vouches for. */
    default void publish(Commit commit) throws IOException {}

    /** Completes the output at the end of a run, when everything is committed. */
    default void finish() throws IOException {}

    @Override
    default void close() throws IOException {}
}
