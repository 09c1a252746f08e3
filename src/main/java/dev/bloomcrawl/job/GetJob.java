package dev.bloomcrawl.job;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gets one page, by a crawl of that page alone. So it is just what a crawl with the same settings would keep. */
public final class GetJob {
    public enum Format {
        MARKDOWN,
        TEXT,
        JSON,
        HTML,
        LINKS
    }

    private static final String SELECTED = "selected";

    /** Whatever the user's file says of a whole crawl, only the seed and its redirects are asked for. */
    private static final List<String> ONE_PAGE = List.of(
            "limits.max_depth=0",
            "limits.max_pages=",
            "scope.mode=any",
            "scope.assets=false",
            "scope.keep=[]",
            "politeness.sitemaps=false",
            "dedup.pages=off",
            "dedup.expected_urls=10000",
            "output.warc=false",
            "render.screenshots=false",
            "monitor.port=",
            "threads=1");

    private static final Set<Field> FILES = Set.of(Field.FILE, Field.RENDERED_FILE, Field.MARKDOWN_FILE);

    private final Configuration configuration;
    private final CrawlDirectory directory;
    private final Format format;
    private final boolean selects;

    /**
     * Takes an empty folder for its work.
     *
     * @param given puts the user's settings and the URL on top of the defaults
     */
    public GetJob(UnaryOperator<Configuration> given, Format format, @Nullable String selector, Path scratch) {
        this.format = format;
        this.selects = selector != null;
        directory = new CrawlDirectory(scratch.resolve("crawl"));
        // A person is waiting, so a site that is down is not waited for.
        Configuration defaults =
                new Configuration(System.getenv()).set("fetch.retries=1").set("fetch.outage_wait=0s");
        Settings asked = given.apply(new Configuration(System.getenv()).set("output.text=true"))
                .settings();
        // A browser too asks for one page without a pause. The many requests of its scripts keep the usual delay.
        configuration = given.apply(asked.render().isOn() ? defaults : defaults.set("politeness.delay=0s"));
        ONE_PAGE.forEach(configuration::set);
        configuration.outputDir(directory.root());
        if (selector != null) {
            configuration
                    .set("output.extract={}")
                    .set(
                            "output.extract." + SELECTED,
                            Json.text(Map.of("selector", selector.replace("${", "$${"), "all", true)),
                            "--select");
            return;
        }
        configuration.set(
                switch (format) {
                    case MARKDOWN, JSON -> "output.markdown=true";
                    case TEXT -> "output.text=true";
                    case HTML -> "output.files=true";
                    case LINKS -> "output.links=true";
                });
        if (format == Format.MARKDOWN || format == Format.TEXT || format == Format.JSON) {
            configuration.set("output.documents=true");
        }
    }

    /** Opens the crawl, which the caller runs and closes. */
    public OpenCrawl open() {
        return OpenCrawl.start(defaults -> configuration, OpenCrawl.IfExists.REFUSE, null, Hooks.NONE);
    }

    public CrawlDirectory directory() {
        return directory;
    }

    /** Returns the line at which the redirects ended, or null if there is none. */
    public @Nullable PageRecord page(CrawlStatus status) {
        long length = status.totals().get(Count.OUTPUT_LENGTH);
        return length == 0
                ? null
                : PageCodec.at(
                        directory.pages(),
                        length - status.totals().get(Count.LAST_LINE_LENGTH),
                        PageCodec.Detail.WHOLE);
    }

    /** Writes what was asked for, and returns false if the page has no such thing. */
    public boolean write(PageRecord page, OutputStream out) throws IOException {
        if (format == Format.HTML && !selects) {
            String file = page.text(page.has(Field.RENDERED_FILE) ? Field.RENDERED_FILE : Field.FILE);
            return !file.isEmpty() && Files.copy(directory.root().resolve(file), out) >= 0;
        }
        String text = selects
                ? lines(page.fields().get(SELECTED) instanceof List<?> matches ? matches : List.of())
                : switch (format) {
                    case JSON -> new String(PageCodec.toLine(page.without(FILES::contains)), StandardCharsets.UTF_8);
                    case LINKS -> lines(page.links());
                    case TEXT -> page.has(Field.TEXT) ? page.text() + "\n" : "";
                    default -> page.markdown();
                };
        out.write(text.getBytes(StandardCharsets.UTF_8));
        return !text.isEmpty() || (format == Format.LINKS && !selects);
    }

    private static String lines(List<?> items) {
        return items.stream()
                .map(item -> item.toString().replaceAll("\\s*\\R\\s*", " ") + "\n")
                .collect(Collectors.joining());
    }
}
