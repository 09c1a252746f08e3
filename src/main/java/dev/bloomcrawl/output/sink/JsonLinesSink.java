package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.base.disk.StaleStateException;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.OutputLine;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.output.files.PagesFile;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes each commit's lines to {@code pages.jsonl}. */
final class JsonLinesSink implements Sink {
    /** A directory of format version 1 does not say how many threads it ran with. */
    private static final String ASSUMED_THREADS = "1024";

    private final Context context;
    private @Nullable PagesFile file;

    JsonLinesSink(Context context) {
        this.context = context;
    }

    @Override
    public List<String> surplus(Store store, boolean afterCrash) throws IOException {
        Path pages = context.directory().pages();
        PagesFile.Mark committed = markOf(store.totals());
        long threads =
                Long.parseLong(Objects.requireNonNullElse(store.metadata(CrawlMetadata.THREADS), ASSUMED_THREADS));
        return PagesFile.hasSurplus(pages, committed, afterCrash ? CommitLog.MAX_BACKLOG + threads : -1)
                ? List.of(StaleStateException.cutting(pages, committed.length()))
                : List.of();
    }

    @Override
    public void recover(Store store, CommitLog log) throws IOException {
        file = new PagesFile(context.disk(), context.directory().pages(), markOf(store.totals()));
    }

    @Override
    public PageRecord lineAt(long offset) {
        return PageCodec.at(context.directory().pages(), offset, Detail.WHOLE);
    }

    @Override
    public void plan(Commit commit) {
        if (!commit.lines().isEmpty()) {
            byte[] last = commit.lines().get(commit.lines().size() - 1).bytes();
            commit.totals().set(Count.LAST_LINE_LENGTH, last.length);
            commit.totals().set(Count.LAST_LINE_CRC, PagesFile.crcOf(last));
        }
    }

    @Override
    public void write(Commit commit) throws IOException {
        Objects.requireNonNull(file)
                .append(commit.lines().stream().map(OutputLine::bytes).toList());
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(file);
    }

    private static PagesFile.Mark markOf(Totals totals) {
        return new PagesFile.Mark(
                totals.get(Count.OUTPUT_LENGTH), totals.get(Count.LAST_LINE_LENGTH), totals.get(Count.LAST_LINE_CRC));
    }
}
