package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.fetch.ContentDecoder;
import dev.bloomcrawl.output.files.WarcScanner;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Knows where the current body of each URL is kept, in a file or in a WARC, and where each redirect leads. For one thread. */
final class SavedBodies {
    /**
     * One URL's body.
     *
     * @param type its Content-Type, with its charset if that is known
     * @param file its path in the crawl's directory, or empty if it is in a WARC
     * @param warc that WARC's place in the list
     * @param name a download's own, or empty
     */
    record Saved(
            String url,
            String type,
            boolean rendered,
            String file,
            int warc,
            long offset,
            String encoding,
            String name) {
        Object[] toRow() {
            return new Object[] {url, type, rendered, file, warc, offset, encoding, name};
        }

        static Saved fromRow(List<String> row) {
            return new Saved(
                    row.get(0),
                    row.get(1),
                    Boolean.parseBoolean(row.get(2)),
                    row.get(3),
                    Integer.parseInt(row.get(4)),
                    Long.parseLong(row.get(5)),
                    row.get(6),
                    row.get(7));
        }
    }

    private final CrawlRecords records;
    private final Warcs warcs;
    private final Path scratch;
    private final TextTable bodies;
    private final TextTable captures;
    private final TextTable maskedCaptures;
    private final TextTable redirects;

    /** The URLs that answered well, and whose body was not kept. */
    long missing;

    /** Those of the crawl's own that were cut short. */
    long cutShort;

    SavedBodies(Export.Source source, Warcs warcs, ScratchTable table) throws IOException {
        this.records = source.records();
        this.scratch = source.scratch();
        this.warcs = warcs;
        bodies = new TextTable(table, "body");
        captures = new TextTable(table, "capture");
        maskedCaptures = new TextTable(table, "masked");
        redirects = new TextTable(table, "redirect");
        // What a rendered page asked for has no line, so the WARC alone speaks for it. Any line then overrules that.
        for (int i = 0; i < warcs.files.size(); i++) {
            int warc = i;
            WarcScanner.forEach(warcs.files.get(i).channel(), warcs.files.get(i).length(), entry -> add(warc, entry));
        }
        source.site().forEach(page -> {
            if (source.narrowing(page) != null && page.record().isHtml()) {
                bodies.put(keyOf(page.url()), "");
                source.omissions().add(page, source.narrowing(page));
                return;
            }
            add(page);
            source.omissions()
                    .add(
                            page,
                            page.saved().isEmpty() && page.forward().isEmpty()
                                    ? page.omissions().fromArchives()
                                    : null);
        });
    }

    String keyOf(String url) {
        return records.fingerprint(url).hex();
    }

    /** Returns where a URL redirects to, or the page that it is a copy of, or null. */
    @Nullable
    String forwardOf(String url) {
        List<String> row = redirects.get(keyOf(url));
        return row == null || row.get(0).isEmpty() ? null : row.get(0);
    }

    @Nullable
    Saved find(String url) {
        List<String> row = bodies.get(keyOf(url));
        return row == null || row.size() == 1 ? null : Saved.fromRow(row);
    }

    void forEach(IOConsumer<Saved> visitor) {
        bodies.forEach("", row -> {
            if (row.size() > 1) {
                Uncheck.accept(visitor, Saved.fromRow(row));
            }
        });
    }

    /** Opens a body, decoded. It ends at {@code limits.max_body}, as a small one could otherwise fill the disk. */
    InputStream open(Saved saved) throws IOException {
        if (!saved.file().isEmpty()) {
            return Files.newInputStream(records.directory.root().resolve(saved.file()));
        }
        InputStream sent = WarcScanner.bodyAt(warcs.files.get(saved.warc()).channel(), saved.offset());
        return saved.encoding().isEmpty()
                ? sent
                : BoundedInputStream.builder()
                        .setInputStream(ContentDecoder.decoded(sent, saved.encoding(), scratch))
                        .setMaxCount(records.settings().limits().maxBody())
                        .get();
    }

    private void add(int warc, WarcScanner.Entry entry) {
        WebUrl url = WebUrl.parse(entry.url());
        if (url == null || entry.isRevisit() || !entry.method().equals("GET")) {
            return;
        }
        WebUrl target = entry.status() / 100 == 3 && !entry.location().isEmpty() ? url.resolve(entry.location()) : null;
        if (entry.status() / 100 == 2) {
            Object[] row = new Saved(
                            url.toString(), entry.type(), false, "", warc, entry.offset(), entry.encoding(), "")
                    .toRow();
            bodies.put(keyOf(url.toString()), row);
            captures.put(captureKey(url, entry.date()), row);
            if (entry.isMasked()) {
                maskedCaptures.put(captureKey(url, entry.date()), "");
            }
        } else if (target != null) {
            redirects.put(keyOf(url.toString()), target);
        }
    }

    private void add(SiteEntry page) {
        String key = keyOf(page.url());
        Saved saved = page.saved().stream()
                .map(line -> savedFrom(page.url(), line))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        redirects.put(key, page.forward());
        if (saved == null) {
            bodies.put(key, "");
            missing += page.own() && !page.saved().isEmpty() && page.forward().isEmpty() ? 1 : 0;
        } else {
            bodies.put(key, saved.toRow());
            cutShort += page.own() && page.record().isTruncated() ? 1 : 0;
        }
    }

    /** Returns the body that a line describes, or null if it was not kept. */
    private @Nullable Saved savedFrom(String url, PageRecord line) {
        if (isThere(line.text(Field.RENDERED_FILE))) {
            return new Saved(url, "text/html; charset=utf-8", true, line.text(Field.RENDERED_FILE), 0, 0, "", "");
        }
        // A later response in the WARC may be a bot check's page, or cut short.
        String capture = captureKey(WebUrl.restore(line.text(Field.URL)).withoutRoute(), line.fetchedAt());
        List<String> row = captures.get(capture);
        Saved archived = row == null ? null : Saved.fromRow(row);
        // The line knows best whether it is a page, as the crawl may have told that from its bytes. Only the WARC has
        // a style sheet's charset.
        String type = line.isHtml()
                ? (line.text(Field.CONTENT_TYPE).contains("xml") ? "application/xhtml+xml" : "text/html") + "; charset="
                        + line.text(Field.CHARSET)
                : archived != null ? archived.type() : line.text(Field.CONTENT_TYPE);
        String name = line.text(Field.FILENAME);
        if (!name.isEmpty() && !line.isHtml() && ContentKind.of(type).isPage()) {
            type = "application/octet-stream";
        }
        // The file still has the secrets that the WARC lacks.
        if (isThere(line.text(Field.FILE)) && maskedCaptures.get(capture) == null) {
            return new Saved(url, type, false, line.text(Field.FILE), 0, 0, "", name);
        }
        return archived == null
                ? null
                : new Saved(url, type, false, "", archived.warc(), archived.offset(), archived.encoding(), name);
    }

    private String captureKey(WebUrl url, Instant date) {
        return keyOf(url.toString()) + date.toEpochMilli();
    }

    private boolean isThere(String file) {
        return !file.isEmpty() && Files.isRegularFile(records.directory.root().resolve(file));
    }
}
