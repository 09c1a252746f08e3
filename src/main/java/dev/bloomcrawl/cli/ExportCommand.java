package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.config.Quantities;
import dev.bloomcrawl.export.ChunksExport;
import dev.bloomcrawl.export.CsvExport;
import dev.bloomcrawl.export.Export;
import dev.bloomcrawl.export.JsonLinesExport;
import dev.bloomcrawl.export.LlmsExport;
import dev.bloomcrawl.export.SitemapExport;
import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.Disk;
import dev.bloomcrawl.output.Figures;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Write the crawl as it now stands: each URL once, with its latest content. It sends no request.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl export crawl chunks -o chunks.jsonl",
            "  bloomcrawl export crawl llms --full > llms-full.txt"
        })
final class ExportCommand extends OnCrawl {
    private static final String FORMATS = "jsonl|csv|chunks|llms|sitemap";

    @Parameters(
            index = "1",
            paramLabel = FORMATS,
            description =
                    "Every URL as JSON lines or CSV; pieces of Markdown for a search index; llms.txt; sitemap.xml.")
    String format = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "PATH",
            description = "Where it goes (default: standard output).")
    @Nullable
    Path output;

    @Option(names = "--size", paramLabel = "N", description = "For chunks: the most characters in one (default: 2000).")
    String size = "2000";

    @Option(names = "--full", description = "For llms: with each page's Markdown.")
    boolean full;

    ExportCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Export export = chosen();
        try (CrawlRecords records = CrawlRecords.open(directory(), System.getenv());
                ScratchFolder scratch = new ScratchFolder()) {
            Path file = output == null || output.toString().equals("-") ? null : checked(output);
            Export.Source source = new Export.Source(records, scratch.folder, file);
            export.check(source);
            Disk.Content content = bytes -> {
                Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), 1 << 16);
                String written = export.write(source, out);
                out.flush();
                terminal.line("Exported " + written + (file == null ? "" : " to " + file));
            };
            if (file == null) {
                content.writeTo(new StandardOutput().asStream());
            } else if (Files.exists(file) && !Files.isRegularFile(file)) {
                try (OutputStream device = Files.newOutputStream(file)) {
                    content.writeTo(device);
                }
            } else {
                new Disk().replace(file, content);
            }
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
                new ChunksExport(parse("--size", size, text -> (int) Quantities.count(text, 50, 100_000_000)));
            case "llms" -> new LlmsExport(full);
            case "sitemap" -> new SitemapExport();
            default ->
                throw new ConfigException("export takes a directory and then one of " + FORMATS + ", not " + format);
        };
    }

    private Path checked(Path file) throws IOException {
        if (Files.isDirectory(file) || !Files.isDirectory(file.toAbsolutePath().resolveSibling(""))) {
            throw new ConfigException("-o takes a file in a folder that exists, and " + file + " is not one");
        }
        if (directory().owns(file)) {
            throw new ConfigException(file + " is one of the crawl's own files; choose another with -o");
        }
        return file;
    }
}
