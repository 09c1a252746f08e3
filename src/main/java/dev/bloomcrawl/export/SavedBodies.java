package dev.bloomcrawl.export;

import dev.bloomcrawl.fetch.ContentDecoder;
import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.inspect.CurrentPage;
import dev.bloomcrawl.output.WarcScanner;
import dev.bloomcrawl.store.ScratchTable;
import dev.bloomcrawl.store.TextTable;
import dev.bloomcrawl.url.WebUrl;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
     */
    record Saved(String url, String type, boolean rendered, String file, int warc, long offset, String encoding) {}

    private final CrawlRecords records;
    private final Warcs warcs;
    private final Path scratch;
    private final TextTable bodies;
    private final TextTable redirects;

    /** The URLs that answered well, and whose body was not kept. */
    long missing;

    /** Those of the crawl's own that failed, or that were cut short. */
    long failed;

    SavedBodies(Export.Source source, Warcs warcs, ScratchTable table) throws IOException {
        this.records = source.records();
        this.scratch = source.scratch();
        this.warcs = warcs;
        bodies = new TextTable(table, "body");
        redirects = new TextTable(table, "redirect");
        // What a rendered page asked for has no line, so the WARC alone speaks for it. Any line then overrules that.
        for (int i = 0; i < warcs.files.size(); i++) {
            int warc = i;
            WarcScanner.forEach(warcs.files.get(i).channel(), warcs.files.get(i).length(), entry -> add(warc, entry));
        }
        records.forEachCurrent(this::add);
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

    void forEach(IOConsumer<Saved> visitor) {
        bodies.forEach("", row -> {
            if (row.size() > 1) {
                Uncheck.accept(
                        visitor,
                        new Saved(
                                row.get(0),
                                row.get(1),
                                Boolean.parseBoolean(row.get(2)),
                                row.get(3),
                                Integer.parseInt(row.get(4)),
                                Long.parseLong(row.get(5)),
                                row.get(6)));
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
            put(new Saved(url.toString(), entry.type(), false, "", warc, entry.offset(), entry.encoding()));
        } else if (target != null) {
            redirects.put(keyOf(url.toString()), target);
        }
    }

    private void add(CurrentPage page) {
        String key = keyOf(page.url());
        String forward = page.status() / 100 == 3 ? page.text("location") : page.text("duplicate_of");
        redirects.put(key, forward);
        List<String> archived = bodies.get(key);
        boolean inWarc = archived != null && archived.size() > 1;
        String charset = page.text("charset");
        // The line knows best whether it is a page, as the crawl may have told that from its bytes.
        String type = charset.isEmpty()
                ? page.text("content_type")
                : (page.text("content_type").contains("xml") ? "application/xhtml+xml" : "text/html") + "; charset="
                        + charset;
        failed += page.own() && (page.fields().containsKey("truncated") || page.status() == 0 || page.status() >= 500)
                ? 1
                : 0;
        if (page.status() / 100 != 2) {
            bodies.put(key, "");
        } else if (isThere(page.text("rendered_file"))) {
            put(new Saved(page.url(), "text/html; charset=utf-8", true, page.text("rendered_file"), 0, 0, ""));
        } else if (isThere(page.text("file"))) {
            // Only the WARC has a style sheet's charset.
            put(new Saved(
                    page.url(),
                    archived != null && inWarc && charset.isEmpty() ? archived.get(1) : type,
                    false,
                    page.text("file"),
                    0,
                    0,
                    ""));
        } else if (archived != null && inWarc) {
            put(new Saved(
                    page.url(),
                    charset.isEmpty() ? archived.get(1) : type,
                    false,
                    "",
                    Integer.parseInt(archived.get(4)),
                    Long.parseLong(archived.get(5)),
                    archived.get(6)));
        } else {
            missing += page.own() && forward.isEmpty() ? 1 : 0;
        }
    }

    private boolean isThere(String file) {
        return !file.isEmpty() && Files.isRegularFile(records.directory.root().resolve(file));
    }

    private void put(Saved saved) {
        bodies.put(
                keyOf(saved.url()),
                saved.url(),
                saved.type(),
                saved.rendered(),
                saved.file(),
                saved.warc(),
                saved.offset(),
                saved.encoding());
    }
}
