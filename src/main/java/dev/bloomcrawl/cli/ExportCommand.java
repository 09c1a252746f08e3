package dev.bloomcrawl.cli;

import dev.bloomcrawl.config.Quantities;
import dev.bloomcrawl.export.ChunksExport;
import dev.bloomcrawl.export.CsvExport;
import dev.bloomcrawl.export.Export;
import dev.bloomcrawl.export.JsonLinesExport;
import dev.bloomcrawl.export.LlmsExport;
import dev.bloomcrawl.export.MirrorExport;
import dev.bloomcrawl.export.SitemapExport;
import dev.bloomcrawl.export.WaczExport;
import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.Disk;
import dev.bloomcrawl.output.Figures;
import dev.bloomcrawl.site.CurrentSite;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Write the crawl as it now stands: each URL once, with its latest content. It sends no request.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl export crawl csv -o pages.csv",
            "  bloomcrawl export data chunks -o chunks.jsonl    # needs output.markdown",
            "  bloomcrawl export archive mirror -o site         # needs output.warc"
        })
final class ExportCommand extends OnCrawl {
    private static final String FORMATS = "jsonl|csv|chunks|llms|sitemap|mirror|wacz";

    @Parameters(
            index = "1",
            paramLabel = FORMATS,
            completionCandidates = Formats.class,
            description =
                    "Every URL as JSON lines or CSV; pieces of Markdown for a search index; llms.txt; sitemap.xml; a folder to browse offline; an archive to replay.")
    String format = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "PATH",
            description = "Where it goes (default: standard output). A mirror and a WACZ need it.")
    @Nullable
    Path output;

    @Option(names = "--size", paramLabel = "N", description = "For chunks: the most characters in one (default: 2000).")
    @Nullable
    String size;

    @Option(names = "--full", description = "For llms: with each page's Markdown.")
    boolean full;

    static final class Formats extends Choices {
        Formats() {
            super(FORMATS);
        }
    }

    ExportCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Export export = format.equalsIgnoreCase("mirror") ? null : chosen();
        if (full && !(export instanceof LlmsExport)) {
            terminal.warning("--full has no effect, as it is for llms only");
        }
        if (size != null && !(export instanceof ChunksExport)) {
            terminal.warning("--size has no effect, as it is for chunks only");
        }
        try (CrawlRecords records = CrawlRecords.open(directory(), System.getenv());
                ScratchFolder scratch = new ScratchFolder();
                CurrentSite site = new CurrentSite(records, scratch.folder.resolve("site"))) {
            Path path = output == null || output.toString().equals("-") ? null : output;
            if (path != null && directory().owns(path)) {
                throw new ConfigException(path + " is one of the crawl's own files; choose another with -o");
            }
            Export.Source source = new Export.Source(site, scratch.folder, path);
            String written = export == null ? MirrorExport.write(source) : write(export, source);
            terminal.line("Exported " + written
                    + (path == null
                            ? ""
                            : " to " + path + (export == null ? "; open " + path.resolve("index.html") : "")));
            String remark = source.omissions().remark();
            if (remark != null) {
                terminal.line("  " + remark);
            }
            source.omissions().warnings(Shell.command("recrawl", root)).forEach(terminal::warning);
            long queued = records.status().totals().queued();
            if (queued > 0) {
                terminal.warning("the crawl is not complete, with " + Figures.count(queued, "URL")
                        + " still queued; carry on with " + Shell.command("resume", root));
            }
        }
        return 0;
    }

    private Export chosen() {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "jsonl" -> new JsonLinesExport();
            case "csv" -> new CsvExport();
            case "chunks" ->
                new ChunksExport(parse("--size", Objects.requireNonNullElse(size, "2000"), text ->
                        (int) Quantities.count(text, 50, 100_000_000)));
            case "llms" -> new LlmsExport(full);
            case "sitemap" -> new SitemapExport();
            case "wacz" -> new WaczExport();
            default ->
                throw new ConfigException("export takes a directory and then one of " + FORMATS + ", not " + format);
        };
    }

    /** Writes an export that is one file, and returns what it wrote in a few words. */
    private static String write(Export export, Export.Source source) throws IOException {
        Path file = source.file();
        if (file != null
                && (Files.isDirectory(file)
                        || !Files.isDirectory(file.toAbsolutePath().resolveSibling("")))) {
            throw new ConfigException("-o takes a file in a folder that exists, and " + file + " is not one");
        }
        export.check(source);
        if (file == null) {
            return export.write(source, new StandardOutput().asStream());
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
