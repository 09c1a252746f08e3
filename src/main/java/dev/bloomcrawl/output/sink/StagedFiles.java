package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.output.files.FileNames;
import dev.bloomcrawl.output.files.PageFiles;
import dev.bloomcrawl.output.files.PageFiles.Move;
import dev.bloomcrawl.pipeline.Visit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Serves the sinks that write one file for each page. It names the files, and moves them into place with their commit. */
final class StagedFiles implements Sink {
    private record Staged(Move move) implements Commit.Attachment {
        @Override
        public long weight() {
            return 200L + move.target().length();
        }
    }

    private final PageFiles files;
    private @Nullable FileNames names;
    private long pass;
    private boolean prepared;

    StagedFiles(Context context) {
        files = new PageFiles(
                context.disk(), context.directory().root(), context.directory().staging());
    }

    /** Writes a page's file to the staging folder, and returns the path that it will have in the crawl directory, or null if the page's earlier file stays. */
    @Nullable
    String add(Visit visit, FileNames.Kind kind, InputStream content) throws IOException {
        return add(visit, visit.entry.url().toString(), kind, content);
    }

    /** The same for a file that is named after another URL than the page's. */
    @Nullable
    String add(Visit visit, String url, FileNames.Kind kind, InputStream content) throws IOException {
        prepare();
        String owner = visit.fingerprint.hex();
        // A URL is done once in a pass, so no earlier commit has used this staged name.
        Move move = new Move(
                owner + "-" + pass + "-" + kind, Objects.requireNonNull(names).of(url, owner, kind));
        // What a failed rendering gives must not replace what a good one gave.
        if (visit.page().renderError() != null
                && visit.before != null
                && Files.exists(files.root().resolve(move.target()))) {
            content.close();
            return null;
        }
        files.stage(move, content);
        Commit.Attachment attachment = new Staged(move);
        visit.onCommit(commit -> commit.attach(attachment));
        return move.target();
    }

    @Override
    public void recover(Store store, CommitLog log) throws IOException {
        pass = store.totals().get(Count.RECRAWLS) + 1;
        names = new FileNames(
                path -> log.metadata(Topic.FILE_NAME.of(path)),
                (path, owner) -> log.put(Topic.FILE_NAME.of(path), owner));
        files.recover(Objects.requireNonNullElse(store.metadata(CrawlMetadata.MOVES), "")
                .lines()
                .map(Move::parse)
                .toList());
    }

    @Override
    public void plan(Commit commit) {
        List<Move> moves = movesOf(commit);
        if (!moves.isEmpty()) {
            commit.put(CrawlMetadata.MOVES, moves.stream().map(Move::toString).collect(Collectors.joining("\n")));
        }
    }

    @Override
    public void write(Commit commit) throws IOException {
        files.beforeCommit(movesOf(commit));
    }

    @Override
    public void publish(Commit commit) throws IOException {
        files.place(movesOf(commit));
    }

    private synchronized void prepare() throws IOException {
        if (!prepared) {
            files.prepare();
            prepared = true;
        }
    }

    private static List<Move> movesOf(Commit commit) {
        return commit.attachments(Staged.class).stream().map(Staged::move).toList();
    }
}
