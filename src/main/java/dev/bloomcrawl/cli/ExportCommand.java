package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Quantities;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.job.ExportJob;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = {
            "Write a crawl as CSV, JSON, chunks, a mirror, a WACZ and more.",
            "Each URL comes once, with its latest content. It sends no request."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl export crawl csv -o pages.csv",
            "  bloomcrawl export data chunks -o chunks.jsonl    # needs output.markdown",
            "  bloomcrawl export archive mirror -o copy         # needs output.warc"
        })
final class ExportCommand extends OnCrawl {

    @Parameters(
            index = "1",
            paramLabel = ExportJob.FORMATS,
            completionCandidates = Formats.class,
            description =
                    "Every URL as JSON lines or CSV; the pages' URLs; pieces of Markdown for a search index; llms.txt; sitemap.xml; a folder to browse offline; an archive to replay.")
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

    @Option(
            names = "--since",
            paramLabel = "PASS",
            description = "For chunks: the upserts and deletes that bring an export of that pass up to date.")
    @Nullable
    String since;

    @Option(names = "--full", description = "For llms: with each page's Markdown.")
    boolean full;

    @Option(names = "--match", paramLabel = "REGEX", description = "Only the URLs in which this is found.")
    @Nullable
    String match;

    @Option(
            names = "--columns",
            paramLabel = "NAME",
            split = ",",
            description = "For csv: only these columns, in this order.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--rows",
            paramLabel = "FIELD",
            description = "For csv: a row for each item of this field of output.extract.")
    @Nullable
    String rows;

    static final class Formats extends Choices {
        Formats() {
            super(ExportJob.FORMATS);
        }
    }

    ExportCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Path path = output == null || output.toString().equals("-") ? null : output;
        int chunkSize = size == null
                ? ExportJob.CHUNK_SIZE
                : parse("--size", size, text -> (int) Quantities.count(text, 50, 100_000_000));
        Pattern wanted = match == null ? null : pattern("--match", match);
        ExportJob job = new ExportJob(
                format,
                new ExportJob.Options(
                        chunkSize,
                        full,
                        wanted,
                        columns.stream().map(String::strip).toList(),
                        rows,
                        since == null
                                ? null
                                : parse("--since", since, text -> Quantities.count(text, 1, Long.MAX_VALUE))),
                path);
        if (full && !job.format().equals("llms")) {
            terminal.warning("--full has no effect, as it is for llms only");
        }
        if (size != null && !job.format().equals("chunks")) {
            terminal.warning("--size has no effect, as it is for chunks only");
        }
        try (CrawlRecords records = CrawlRecords.open(directory(), System.getenv());
                ScratchFolder scratch = new ScratchFolder();
                CurrentSite site = new CurrentSite(records, scratch.folder.resolve("site"))) {
            ExportJob.Result result = job.run(site, scratch.folder, new StandardOutput().asStream());
            terminal.line("Exported " + result.written()
                    + (path == null
                            ? ""
                            : " to " + path
                                    + (job.format().equals("mirror") ? "; open " + path.resolve("index.html") : "")));
            result.remarks().forEach(remark -> terminal.line("  " + remark));
            result.omissions().warnings(Shell.command("recrawl", root)).forEach(terminal::warning);
            long queued = records.status().totals().queued();
            if (queued > 0) {
                terminal.warning("the crawl is not complete, with " + Figures.count(queued, "URL")
                        + " still queued; carry on with " + Shell.command("resume", root));
            }
        } catch (BoundedRegex.TooCostly e) {
            throw new ConfigException("--match: " + e.getMessage());
        }
        return 0;
    }
}
