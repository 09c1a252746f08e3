package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Version;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.files.WarcFiles;
import dev.bloomcrawl.output.files.WarcScanner;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import okio.HashingSink;
import okio.Okio;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One file for replay tools, by the WACZ 1.1.1 specification: the WARC files, an index and a list of pages. */
public final class WaczExport implements Export {
    private static final Logger LOG = LoggerFactory.getLogger(WaczExport.class);
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final List<Map<String, Object>> resources = new ArrayList<>();
    private long captures;
    private long undecodable;
    private long pages;

    /** The WARC files go in whole, so only its list of pages leaves any out. */
    @Override
    public List<String> remarks(Source source) {
        return source.omissions().remarks().stream()
                .map(remark -> "its list of pages " + remark)
                .toList();
    }

    @Override
    public void check(Source source) {
        if (source.file() == null) {
            throw new ConfigException("a WACZ needs a name; give it with -o, as in -o site.wacz");
        }
        if (!Warcs.areIn(source.records())) {
            throw new ConfigException(
                    "this crawl has no WARC to export; run recrawl with --set output.warc=true --set scope.assets=true");
        }
    }

    @Override
    public String write(Source source, OutputStream out) throws IOException {
        try (Warcs warcs = Warcs.of(source.records());
                ScratchTable table = new ScratchTable(source.scratch().resolve("index"));
                ZipOutputStream zip =
                        new ZipOutputStream(new BufferedOutputStream(CloseShieldOutputStream.wrap(out), 1 << 16))) {
            TextTable index = new TextTable(table, "line");
            for (WarcFiles.Committed warc : warcs.files) {
                WarcScanner.forEach(warc.channel(), warc.length(), entry -> addToIndex(index, warc.name(), entry));
                store(zip, warc);
            }
            // ReplayWeb.page reads a gzipped index only with a second index beside it.
            add(
                    zip,
                    "indexes/index.cdx",
                    lines -> index.forEach("", row -> Uncheck.accept(lines::write, row.get(0) + "\n")));
            add(zip, "pages/pages.jsonl", lines -> listPages(source, lines));
            Map<String, Object> manifest =
                    add(zip, "datapackage.json", json -> json.write(Json.text(manifestOf(source))));
            add(
                    zip,
                    "datapackage-digest.json",
                    json -> json.write(
                            Json.text(Map.of("path", "datapackage.json", "hash", manifest.getOrDefault("hash", "")))));
        }
        if (undecodable > 0) {
            LOG.warn(
                    "{} came as zstd or deflate, which ReplayWeb.page cannot show; export a mirror, or crawl anew",
                    Figures.count(undecodable, "response"));
        }
        return Figures.count(pages, "page") + " in " + Figures.count(captures, "response");
    }

    /** A 304 is left out, so that a replay finds the capture that has the body. */
    private void addToIndex(TextTable index, String file, WarcScanner.Entry entry) {
        if (entry.isRevisit()) {
            return;
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("url", entry.url());
        fields.put("mime", Objects.requireNonNullElse(ContentKind.essence(entry.type()), "unk"));
        fields.put("status", String.valueOf(entry.status()));
        fields.put("digest", entry.digest());
        fields.put("length", String.valueOf(entry.length()));
        fields.put("offset", String.valueOf(entry.offset()));
        fields.put("filename", file);
        if (!entry.method().equals("GET")) {
            fields.put("method", entry.method());
            fields.put("requestBody", entry.post());
        }
        String line = entry.sortKey() + " " + TIMESTAMP.format(entry.date()) + " " + Json.text(fields);
        index.put(line, line);
        captures++;
        undecodable += entry.encoding().matches("(?i).*(zstd|deflate).*") ? 1 : 0;
    }

    private void listPages(Source source, Writer out) throws IOException {
        out.write("{\"format\":\"json-pages-1.0\",\"id\":\"pages\",\"title\":\"All Pages\"}\n");
        pages = source.forEachPage(page -> page.omissions().fromArchives(), page -> {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("id", Fingerprint.of(page.url()).hex());
            fields.put("url", page.url());
            // A replay shows the capture that is nearest to this time, which must be the good one.
            fields.put("ts", page.saved().get(0).text(Field.FETCHED_AT));
            fields.put(
                    "title",
                    page.record().title().isEmpty() ? page.url() : page.record().title());
            out.write(Json.text(fields) + "\n");
            return 1;
        });
    }

    private Map<String, Object> manifestOf(Source source) throws IOException {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("profile", "data-package");
        fields.put("wacz_version", "1.1.1");
        fields.put("title", source.records().firstSeed());
        fields.put("created", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        fields.put("software", "bloomcrawl/" + Version.NUMBER);
        fields.put("resources", resources);
        return fields;
    }

    /** A WARC is not compressed again, so that it can be read by range. Such an entry must state its checksum first. */
    private void store(ZipOutputStream zip, WarcFiles.Committed warc) throws IOException {
        CRC32 crc = new CRC32();
        HashingSink hash = HashingSink.sha256(Okio.blackhole());
        try (OutputStream sums = new CheckedOutputStream(Okio.buffer(hash).outputStream(), crc)) {
            WarcScanner.start(warc.channel(), warc.length()).transferTo(sums);
        }
        ZipEntry entry = new ZipEntry("archive/" + warc.name());
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(warc.length());
        entry.setCrc(crc.getValue());
        zip.putNextEntry(entry);
        WarcScanner.start(warc.channel(), warc.length()).transferTo(zip);
        end(zip, entry, hash);
    }

    private Map<String, Object> add(ZipOutputStream zip, String path, IOConsumer<Writer> content) throws IOException {
        ZipEntry entry = new ZipEntry(path);
        zip.putNextEntry(entry);
        HashingSink hash = HashingSink.sha256(Okio.sink(CloseShieldOutputStream.wrap(zip)));
        try (Writer out = new OutputStreamWriter(Okio.buffer(hash).outputStream(), UTF_8)) {
            content.accept(out);
        }
        return end(zip, entry, hash);
    }

    /** Ends an entry, and returns it as the manifest lists it. */
    private Map<String, Object> end(ZipOutputStream zip, ZipEntry entry, HashingSink hash) throws IOException {
        zip.closeEntry();
        Map<String, Object> resource = new LinkedHashMap<>();
        resource.put("name", FilenameUtils.getName(entry.getName()));
        resource.put("path", entry.getName());
        resource.put("hash", "sha256:" + hash.hash().hex());
        resource.put("bytes", entry.getSize());
        resources.add(resource);
        return resource;
    }
}
