package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.GetJob;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = "Print one page as a crawl would keep it. It leaves nothing behind.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl get example.org/pricing",
            "  bloomcrawl get example.org/shop --select '.product h2' --render"
        })
final class GetCommand extends Subcommand {
    private static final String FORMATS = "markdown|text|json|html|links";

    static final class Formats extends Choices {
        Formats() {
            super(FORMATS);
        }
    }

    @Parameters(paramLabel = "URL", description = "The page. Its redirects are followed.")
    String url = "";

    @Option(
            names = "--format",
            paramLabel = FORMATS,
            completionCandidates = Formats.class,
            description = "What is printed (default: markdown).")
    @Nullable
    String format;

    @Option(
            names = "--select",
            paramLabel = "CSS",
            description = "Print the text of each match on a line. End it in ::attr(NAME) for an attribute.")
    @Nullable
    String selector;

    @Mixin
    ConfigFlag file = new ConfigFlag();

    @Mixin
    SettingFlags flags = new SettingFlags();

    GetCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        if (format != null && !format.matches("(?i)" + FORMATS)) {
            throw new ConfigException("--format takes " + FORMATS + ", not " + format);
        }
        if (selector != null && format != null && !format.equalsIgnoreCase("text")) {
            throw new ConfigException("--select prints text; for a part as Markdown, use --set output.content=CSS");
        }
        GetJob.Format chosen = GetJob.Format.valueOf(format == null ? "MARKDOWN" : format.toUpperCase(Locale.ROOT));
        try (ScratchFolder scratch = new ScratchFolder()) {
            GetJob job = new GetJob(this::configure, chosen, selector, scratch.folder);
            CrawlStatus status;
            try (OpenCrawl open = job.open()) {
                status = open.crawl().run();
            }
            PageRecord page = job.page(status);
            if (page == null || page.status() / 100 != 2 || page.has(Field.ERROR) || page.challenge()) {
                terminal.line("bloomcrawl: " + NoPage.cause(status, job.directory()));
                return Main.FAILED;
            }
            OutputStream out = new StandardOutput().asStream();
            boolean written = job.write(page, out);
            out.flush();
            warnOfGaps(page, status);
            if (!written) {
                terminal.line("bloomcrawl: "
                        + (selector != null && page.isHtml()
                                ? "nothing in " + page.url() + " matches " + selector
                                : page.url() + " is " + page.text(Field.CONTENT_TYPE)
                                        + ", and has no text; --format html prints its body"));
            }
            return written ? 0 : Main.FAILED;
        }
    }

    private Configuration configure(Configuration configuration) {
        return flags.applyTo(file.applyTo(configuration).seeds(List.of(url), null));
    }

    private void warnOfGaps(PageRecord page, CrawlStatus status) {
        Totals totals = status.totals();
        warnIf(totals.get(Count.SHELLS) > 0, "scripts seem to build this page or to show more; add --render");
        warnIf(
                totals.get(Count.LOGINS) > 0,
                "it asks for a login; give it fetch.login, fetch.auth or fetch.cookies_file with -c FILE");
        warnIf(
                page.isTruncated(),
                "it could be read only in part; raise limits.max_body, fetch.timeout or render.timeout");
        warnIf(totals.get(Count.WITHOUT_TEXT) > 0, "this PDF has only pictures");
        warnIf(
                totals.get(Count.NOT_PRESSED) > 0,
                "it has a button that may show more; press it with --set render.click=SELECTOR");
        warnIf(totals.get(Count.NOT_SCROLLED) > 0, "it shows more on scrolling; add --set render.scroll=true");
        warnIf(totals.get(Count.PAGES_WITH_MISSES) > 0, "some requests of its scripts were refused or failed");
        if (selector == null) {
            status.fields().causes().forEach((name, problem) -> terminal.warning(name + ": " + problem));
        }
    }

    private void warnIf(boolean holds, String warning) {
        if (holds) {
            terminal.warning(warning);
        }
    }
}
