package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.base.config.Version;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.Exchange;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.fetch.SecretMask;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.files.Capture;
import dev.bloomcrawl.output.files.WarcFiles;
import dev.bloomcrawl.output.files.WarcRecords;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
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

    private static final Pattern MEDIA = Pattern.compile("^(image/(?!svg)|font/|audio/|video/)");
    private static final Pattern EMBEDDED = Pattern.compile("^(image|font|audio|video)/|css|javascript");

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
    public void stage(Visit visit) throws IOException {
        if (wantsBodies() && visit.hasBodyToKeep() && !visit.policy.isOffline) {
            Commit.Attachment attachment = archive(visit.entry.url(), visit.response, originalOf(visit));
            visit.onCommit(commit -> commit.attach(attachment));
        }
    }

    @Override
    public void stageResource(WebUrl url, FetchResult response, Consumer<Commit.Attachment> commit) throws IOException {
        if (wantsBodies()) {
            commit.accept(archive(masked(url, response), response, null));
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
    private Capture.@Nullable Original originalOf(Visit visit) throws IOException {
        if (visit.page().status() != 304 || visit.before == null) {
            return null;
        }
        PageRecord earlier = PageCodec.at(context.directory().pages(), visit.before.content(), Detail.WITHOUT_CONTENT);
        return new Capture.Original(earlier.url(), earlier.fetchedAt());
    }

    /** The path of a script, style or image stays, as the markup that names it does. */
    private static WebUrl masked(WebUrl url, FetchResult response) {
        int start = EMBEDDED.matcher(typeOf(response)).find() ? url.pathEnd() : url.pathStart();
        return WebUrl.restore(url.toString().substring(0, start)
                + response.mask().apply(url.toString().substring(start)));
    }

    private Archived archive(WebUrl url, FetchResult response, Capture.@Nullable Original original) throws IOException {
        Path scratch = context.directory().scratch();
        SecretMask mask = response.mask();
        if (!mask.isNeeded()
                || MEDIA.matcher(typeOf(response)).find()
                || !copyBody(response, OutputStream.nullOutputStream())) {
            return new Archived(WarcRecords.of(captureOf(url.withoutRoute(), response, original, null), scratch));
        }
        // The body is read twice and must not differ, while other threads learn of more secrets.
        Path masked = Files.createTempFile(scratch, "masked", null);
        try {
            try (OutputStream out = new FileOutputStream(masked.toFile())) {
                copyBody(response, out);
            }
            return new Archived(
                    WarcRecords.of(captureOf(url.withoutRoute(), response, original, masked.toFile()), scratch));
        } finally {
            Files.delete(masked);
        }
    }

    /** Returns whether it held a secret. */
    private static boolean copyBody(FetchResult response, OutputStream out) throws IOException {
        try (InputStream in = response.body().open()) {
            return response.mask().copy(in, typeOf(response).contains("html"), out);
        }
    }

    private static String typeOf(FetchResult response) {
        return String.valueOf(response.contentType()).toLowerCase(Locale.ROOT);
    }

    private WarcFiles files() {
        return Objects.requireNonNull(files);
    }

    /** Takes the body with placeholders for its secrets, or null if it has none. */
    private static Capture captureOf(
            WebUrl url, FetchResult response, Capture.@Nullable Original original, @Nullable File masked) {
        Body body = masked == null ? response.encodedBody() : response.body();
        long length = masked == null ? body.length() : masked.length();
        Exchange exchange = response.exchange();
        return new Capture(
                url.toString(),
                Instant.ofEpochMilli(response.startedAt()),
                exchange.address(),
                exchange.request(url, response.mask()),
                exchange.responseHead(length, masked != null, response.mask()),
                original,
                // A channel would be closed by the interrupt that ends a page.
                masked == null ? body::open : () -> Uncheck.get(() -> new FileInputStream(masked)),
                length,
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
