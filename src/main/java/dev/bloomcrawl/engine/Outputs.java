package dev.bloomcrawl.engine;

import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.config.Version;
import dev.bloomcrawl.frontier.CommitLog;
import dev.bloomcrawl.output.Disk;
import dev.bloomcrawl.output.PageFiles;
import dev.bloomcrawl.output.PageFiles.Move;
import dev.bloomcrawl.output.PagesFile;
import dev.bloomcrawl.output.StaleStateException;
import dev.bloomcrawl.output.WarcFiles;
import dev.bloomcrawl.output.WarcRecords;
import dev.bloomcrawl.settings.Settings;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.OutputLine;
import dev.bloomcrawl.store.RocksStore;
import dev.bloomcrawl.store.Store;
import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.store.Totals.Count;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * All that the user gets, kept in step with the store: first the outputs, synced, and then one synced batch in the store
 * that names their new length. A crash between the two leaves lines that recovery cuts off.
 */
final class Outputs implements CommitTarget, Closeable {
    record Archived(WarcRecords records) implements Commit.Attachment {
        /** It counts even when it waits on disk, which bounds that too. */
        @Override
        public long weight() {
            return records.length();
        }
    }

    record Staged(Move move) implements Commit.Attachment {
        @Override
        public long weight() {
            return 200L + move.target().length();
        }
    }

    final PageFiles files;
    private final Store store;
    private final PagesFile pages;
    private final WarcFiles warc;

    /** Brings each output to where the store says that it is. */
    Outputs(CrawlDirectory directory, Settings.Output settings, Store store, Environment environment)
            throws IOException {
        this.store = store;
        Totals totals = store.totals();
        Disk disk = environment.disk();
        files = new PageFiles(disk, directory.root(), directory.staging());
        files.recover(Objects.requireNonNullElse(store.metadata(CrawlMetadata.MOVES), "")
                .lines()
                .map(Move::parse)
                .toList());
        if (settings.files() || settings.markdown()) {
            files.prepare();
        }
        pages = new PagesFile(disk, directory.pages(), markOf(totals));
        try {
            warc = new WarcFiles(
                    disk,
                    directory.warc(),
                    directory.scratch(),
                    "bloomcrawl/" + Version.NUMBER,
                    environment.warcBytes(),
                    totals.get(Count.WARC_NUMBER),
                    totals.get(Count.WARC_LENGTH));
        } catch (IOException e) {
            pages.close();
            throw e;
        }
    }

    /** Refuses outputs that were changed, or that are ahead of the store by more than one commit. It changes nothing. */
    static void requireRecoverable(CrawlDirectory directory, Store store) throws IOException {
        Totals totals = store.totals();
        // A store without its write-ahead log may have lost any number of commits.
        boolean afterCrash = Objects.requireNonNullElse(store.metadata(CrawlMetadata.ENDING), "")
                        .isEmpty()
                && RocksStore.hasWriteAheadLog(directory.database());
        // A directory of format version 1 does not say how many threads it ran with.
        long threads = Long.parseLong(Objects.requireNonNullElse(store.metadata(CrawlMetadata.THREADS), "1024"));
        List<String> steps = new ArrayList<>();
        if (PagesFile.hasSurplus(
                directory.pages(), markOf(totals), afterCrash ? CommitLog.MAX_BACKLOG + threads : -1)) {
            steps.add(StaleStateException.cutting(directory.pages(), totals.get(Count.OUTPUT_LENGTH)));
        }
        steps.addAll(WarcFiles.surplus(
                directory.warc(), totals.get(Count.WARC_NUMBER), totals.get(Count.WARC_LENGTH), afterCrash));
        if (!steps.isEmpty()) {
            if (Files.exists(directory.checkpoint())) {
                steps.add("move " + directory.checkpoint() + " away");
            }
            throw new StaleStateException(steps);
        }
    }

    private static PagesFile.Mark markOf(Totals totals) {
        return new PagesFile.Mark(
                totals.get(Count.OUTPUT_LENGTH), totals.get(Count.LAST_LINE_LENGTH), totals.get(Count.LAST_LINE_CRC));
    }

    /** Notes in a commit what the outputs will be after it. */
    @Override
    public void stamp(Commit commit) {
        Totals totals = commit.totals();
        if (!commit.lines().isEmpty()) {
            byte[] last = commit.lines().get(commit.lines().size() - 1).bytes();
            totals.set(Count.LAST_LINE_LENGTH, last.length);
            totals.set(Count.LAST_LINE_CRC, PagesFile.crcOf(last));
        }
        try {
            warc.plan(commit.attachments(Archived.class).stream()
                    .map(Archived::records)
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        totals.set(Count.WARC_NUMBER, warc.number());
        totals.set(Count.WARC_LENGTH, warc.length());
        List<Move> moves = movesOf(commit);
        if (!moves.isEmpty()) {
            commit.put(CrawlMetadata.MOVES, moves.stream().map(Move::toString).collect(joining("\n")));
        }
    }

    @Override
    public void write(Commit commit) throws IOException {
        pages.append(commit.lines().stream().map(OutputLine::bytes).toList());
        warc.write();
        files.beforeCommit(movesOf(commit));
        store.write(commit);
    }

    @Override
    public void afterWrite(Commit commit) throws IOException {
        files.place(movesOf(commit));
    }

    @Override
    public void finish() throws IOException {
        warc.finish();
    }

    @Override
    public void close() throws IOException {
        try (warc) {
            pages.close();
        }
    }

    private static List<Move> movesOf(Commit commit) {
        return commit.attachments(Staged.class).stream().map(Staged::move).toList();
    }
}
