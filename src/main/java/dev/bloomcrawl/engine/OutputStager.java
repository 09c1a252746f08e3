package dev.bloomcrawl.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.Exchange;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.frontier.CommitLog;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.output.Capture;
import dev.bloomcrawl.output.FileNames;
import dev.bloomcrawl.output.PageFiles;
import dev.bloomcrawl.output.PageFiles.Move;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.output.PlainText;
import dev.bloomcrawl.output.WarcRecords;
import dev.bloomcrawl.settings.Settings;
import dev.bloomcrawl.store.MetadataKey.Topic;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;

/** Makes an answer's WARC records and files, on its worker's thread, for the commit that ends it. Thread-safe. */
final class OutputStager {
    private final Settings.Output settings;
    private final PageFiles files;
    private final FileNames names;
    private final Path scratch;

    OutputStager(Settings.Output settings, CommitLog log, PageFiles files, Path scratch) {
        this.settings = settings;
        this.files = files;
        this.scratch = scratch;
        this.names = new FileNames(
                path -> log.metadata(Topic.FILE_NAME.of(path)),
                (path, owner) -> log.put(Topic.FILE_NAME.of(path), owner));
    }

    void keep(PageResult result, long pass) {
        PageRecord page = result.page;
        if (!result.entry.kind().hasLine() || !result.response.isDownloaded()) {
            return;
        }
        try {
            if (settings.warc()) {
                result.attachments.add(new Outputs.Archived(WarcRecords.of(captureOf(result), scratch)));
            }
            if (settings.files() && page.status / 100 == 2 && page.error == null && !page.challenge) {
                page.file = stage(
                        result,
                        pass,
                        page.charset != null ? FileNames.Kind.HTML : FileNames.Kind.OTHER,
                        result.response.body().open());
            }
            if (page.markdown != null) {
                page.markdownFile = stage(
                        result,
                        pass,
                        FileNames.Kind.MARKDOWN,
                        new ByteArrayInputStream(
                                PlainText.wellFormed(page.markdown).getBytes(UTF_8)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A URL is done once in a pass, so the staged name is in no earlier commit. */
    private String stage(PageResult result, long pass, FileNames.Kind kind, InputStream content) throws IOException {
        String owner = result.fingerprint.hex();
        Move move = new Move(
                owner + "-" + pass + "-" + kind, names.of(result.entry.url().toString(), owner, kind));
        files.stage(move, content);
        result.attachments.add(new Outputs.Staged(move));
        return move.target();
    }

    private static Capture captureOf(PageResult result) {
        FetchResult response = result.response;
        Body body = response.encodedBody();
        Failure failure = response.failure();
        String cut = body.isCut()
                ? "length"
                : failure == null || failure.error() == FetchError.DECODE
                        ? null
                        : failure.error() == FetchError.TIMEOUT ? "time" : "disconnect";
        Exchange exchange = response.exchange();
        return new Capture(
                result.entry.url().toString(),
                Instant.ofEpochMilli(response.startedAt()),
                exchange.address(),
                exchange.requestHead(),
                exchange.responseHead(body.length()),
                response.status() == 304,
                body::open,
                body.length(),
                cut);
    }
}
