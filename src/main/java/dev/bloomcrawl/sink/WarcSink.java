package dev.bloomcrawl.sink;

import dev.bloomcrawl.config.Version;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.Exchange;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.Capture;
import dev.bloomcrawl.output.PageLine;
import dev.bloomcrawl.output.WarcFiles;
import dev.bloomcrawl.output.WarcRecords;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.CommitLog;
import dev.bloomcrawl.store.Store;
import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.WebUrl;
import dev.bloomcrawl.worker.PageResult;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Archives requests and responses under {@code warc/}, for {@code output.warc}. */
final class WarcSink implements Sink {
    private record Archived(WarcRecords records) implements Commit.Attachment {
        /** Records that wait on disk count too, which bounds the scratch space. */
        @Override
        public long weight() {
            return records.length();
        }
    }

    private final Context context;
    private @Nullable WarcFiles files;

    WarcSink(Context context) {
        this.context = context;
    }

    @Override
    public List<String> surplus(Store store, boolean afterCrash) throws IOException {
        Totals totals = store.totals();
        return WarcFiles.surplus(
                context.directory().warc(), totals.get(Count.WARC_NUMBER), totals.get(Count.WARC_LENGTH), afterCrash);
    }

    @Override
    public void recover(Store store, CommitLog log) throws IOException {
        Totals totals = store.totals();
        files = new WarcFiles(
                context.disk(),
                context.directory().warc(),
                context.directory().scratch(),
                "bloomcrawl/" + Version.NUMBER,
                context.warcBytes(),
                totals.get(Count.WARC_NUMBER),
                totals.get(Count.WARC_LENGTH));
    }

    @Override
    public boolean wantsBodies() {
        return context.settings().output().warc();
    }

    @Override
    public void stage(PageResult result) throws IOException {
        if (wantsBodies() && result.hasBodyToKeep()) {
            result.attach(archive(result.entry.url(), result.response, originalOf(result)));
        }
    }

    @Override
    public void stageResource(WebUrl url, FetchResult response, Consumer<Commit.Attachment> commit) throws IOException {
        if (wantsBodies()) {
            commit.accept(archive(url, response, null));
        }
    }

    @Override
    public void plan(Commit commit) throws IOException {
        files().plan(commit.attachments(Archived.class).stream()
                .map(Archived::records)
                .toList());
        commit.totals().set(Count.WARC_NUMBER, files().number());
        commit.totals().set(Count.WARC_LENGTH, files().length());
    }

    @Override
    public void write(Commit commit) throws IOException {
        files().write();
    }

    @Override
    public void finish() throws IOException {
        files().finish();
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(files);
    }

    /** Returns null unless it is a 304 that confirms an earlier line. */
    private Capture.@Nullable Original originalOf(PageResult result) throws IOException {
        if (result.page.status != 304 || result.before == null) {
            return null;
        }
        PageLine earlier = PageLine.at(context.directory().pages(), result.before.content());
        return new Capture.Original(earlier.url(), earlier.fetchedAt());
    }

    private Archived archive(WebUrl url, FetchResult response, Capture.@Nullable Original original) throws IOException {
        return new Archived(WarcRecords.of(
                captureOf(url.withoutRoute(), response, original),
                context.directory().scratch()));
    }

    private WarcFiles files() {
        return Objects.requireNonNull(files);
    }

    private static Capture captureOf(WebUrl url, FetchResult response, Capture.@Nullable Original original) {
        Body body = response.encodedBody();
        Exchange exchange = response.exchange();
        return new Capture(
                url.toString(),
                Instant.ofEpochMilli(response.startedAt()),
                exchange.address(),
                exchange.request(),
                exchange.responseHead(body.length()),
                original,
                body::open,
                body.length(),
                body.isCut() ? "length" : truncationOf(response.failure()));
    }

    /** Returns the value of WARC-Truncated. A body that could not be decoded was still received whole. */
    private static @Nullable String truncationOf(@Nullable Failure failure) {
        if (failure == null || failure.error() == FetchError.DECODE) {
            return null;
        }
        return failure.error() == FetchError.TIMEOUT ? "time" : "disconnect";
    }
}
