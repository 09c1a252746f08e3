package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.base.disk.StaleStateException;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.shard.CommitTarget;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.RocksStore;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.pipeline.PageOutput;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;

/** All the sinks of a crawl directory. A commit is written to them first, and then to the store. */
public final class Outputs implements CommitTarget, Closeable {
    private final CrawlDirectory directory;
    private final List<Sink> sinks;
    private final Store store;

    /** Touches no file yet. A sink whose setting is off is still listed, as an earlier run may have used it. */
    public Outputs(CrawlDirectory directory, Settings settings, Store store, Disk disk, long warcBytes) {
        this.directory = directory;
        this.store = store;
        Sink.Context context = new Sink.Context(directory, settings, disk, warcBytes);
        StagedFiles files = new StagedFiles(context);
        sinks = List.of(
                new JsonLinesSink(context),
                new WarcSink(context),
                new BodyFileSink(context, files),
                new RenderedFileSink(files),
                new MarkdownFileSink(files),
                new ScreenshotSink(files),
                files);
    }

    /** Refuses outputs that were changed, or that are ahead of the store by more than one commit. It changes nothing. */
    public void requireRecoverable() throws IOException {
        // A store without its write-ahead log may have lost any number of commits.
        boolean afterCrash = Objects.requireNonNullElse(store.metadata(CrawlMetadata.ENDING), "")
                        .isEmpty()
                && RocksStore.hasWriteAheadLog(directory.database());
        List<String> steps = new ArrayList<>();
        forEach(sink -> steps.addAll(sink.surplus(store, afterCrash)));
        if (!steps.isEmpty()) {
            if (Files.exists(directory.checkpoint())) {
                steps.add("move " + directory.checkpoint() + " away");
            }
            throw new StaleStateException(steps);
        }
    }

    /** Cuts each output back to what was committed, and returns where the workers put their pages. */
    public PageOutput recover(CommitLog log) throws IOException {
        forEach(sink -> sink.recover(store, log));
        return PageOutput.allOf(sinks);
    }

    @Override
    public void stamp(Commit commit) {
        try {
            forEach(sink -> sink.plan(commit));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void write(Commit commit) throws IOException {
        forEach(sink -> sink.write(commit));
        store.write(commit);
    }

    @Override
    public void afterWrite(Commit commit) throws IOException {
        forEach(sink -> sink.publish(commit));
    }

    @Override
    public void finish() throws IOException {
        forEach(Sink::finish);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(sinks.toArray(Closeable[]::new));
    }

    private void forEach(IOConsumer<Sink> step) throws IOException {
        for (Sink sink : sinks) {
            step.accept(sink);
        }
    }
}
