package dev.bloomcrawl.job;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.export.ChunkFeed;
import dev.bloomcrawl.output.export.ChunksExport;
import dev.bloomcrawl.output.export.CsvExport;
import dev.bloomcrawl.output.export.Export;
import dev.bloomcrawl.output.export.JsonLinesExport;
import dev.bloomcrawl.output.export.LlmsExport;
import dev.bloomcrawl.output.export.MirrorExport;
import dev.bloomcrawl.output.export.Omissions;
import dev.bloomcrawl.output.export.SitemapExport;
import dev.bloomcrawl.output.export.UrlsExport;
import dev.bloomcrawl.output.export.WaczExport;
import dev.bloomcrawl.output.site.CurrentSite;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One export, from its format's name to its file.
 *
 * @param file where it goes, or null for a stream
 */
public record ExportJob(
        String format, Options options, @Nullable Path file) {
    public static final String FORMATS = "jsonl|csv|urls|chunks|llms|sitemap|mirror|wacz";
    public static final int CHUNK_SIZE = 2000;

    /**
     * The flags of {@code export}. What is not given is null or empty.
     *
     * @param chunkSize for chunks: the most characters in one
     * @param full for llms: with each page's Markdown
     * @param since for chunks: only what has changed since this pass
     */
    public record Options(
            int chunkSize,
            boolean full,
            @Nullable Pattern match,
            List<String> columns,
            @Nullable String rows,
            @Nullable Long since) {
        public static Options plain(boolean full) {
            return new Options(CHUNK_SIZE, full, null, List.of(), null, null);
        }
    }

    /** What was written, in a few words, what else the user should know, and what was left out. */
    public record Result(String written, List<String> remarks, Omissions omissions) {}

    public ExportJob {
        format = format.toLowerCase(Locale.ROOT);
        if (!format.matches(FORMATS)) {
            throw new ConfigException("export takes a directory and then one of " + FORMATS + ", not " + format);
        }
        if (!format.equals("csv")
                && (options.rows() != null || !options.columns().isEmpty())) {
            throw new ConfigException("--rows and --columns are for csv");
        }
        if (!format.equals("chunks") && options.since() != null) {
            throw new ConfigException("--since is for chunks; for other changes, see the command changes");
        }
        if (format.equals("wacz") && options.match() != null) {
            throw new ConfigException("a WACZ holds the whole WARC files, so it takes no --match");
        }
    }

    /** Writes it to its file, or if it has none, to a stream. */
    public Result run(CurrentSite site, Path scratch, OutputStream stream) throws IOException {
        if (file != null && site.records.directory.owns(file)) {
            throw new ConfigException(file + " is one of the crawl's own files; choose another with -o");
        }
        Export.Source source = new Export.Source(site, scratch, file, options.match(), new Omissions());
        return switch (format) {
            case "jsonl" -> write(new JsonLinesExport(), source, stream);
            case "csv" -> write(new CsvExport(options.columns(), options.rows()), source, stream);
            case "urls" -> write(new UrlsExport(), source, stream);
            case "chunks" -> write(chunks(), source, stream);
            case "llms" -> write(new LlmsExport(options.full()), source, stream);
            case "sitemap" -> write(new SitemapExport(), source, stream);
            case "wacz" -> write(new WaczExport(), source, stream);
            default -> new Result(MirrorExport.write(source), source.omissions().remarks(), source.omissions());
        };
    }

    private Export chunks() {
        ChunksExport whole = new ChunksExport(options.chunkSize());
        return options.since() == null ? whole : new ChunkFeed(whole, options.since());
    }

    private Result write(Export export, Export.Source source, OutputStream stream) throws IOException {
        return new Result(writeToTarget(export, source, stream), export.remarks(source), source.omissions());
    }

    private String writeToTarget(Export export, Export.Source source, OutputStream stream) throws IOException {
        if (file != null
                && (Files.isDirectory(file)
                        || !Files.isDirectory(file.toAbsolutePath().resolveSibling("")))) {
            throw new ConfigException("-o takes a file in a folder that exists, and " + file + " is not one");
        }
        export.check(source);
        if (file == null) {
            return export.write(source, stream);
        }
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            try (OutputStream device = Files.newOutputStream(file)) {
                return export.write(source, device);
            }
        }
        StringBuilder written = new StringBuilder();
        new Disk().replace(file, out -> written.append(export.write(source, out)));
        return written.toString();
    }
}
