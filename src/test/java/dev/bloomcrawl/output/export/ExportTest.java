package dev.bloomcrawl.output.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
    private final Site site = new Site();

    @TempDir
    Path temp;

    @BeforeEach
    void crawlTwice() throws Exception {
        site.on(
                        "/",
                        Reply.html(
                                        "<title>=Home</title><h1 id=top>Home</h1><p><a href=/a?x&y>a</a> <a href=/old>o</a> <a href=/hidden>h</a>")
                                .with("ETag", "\"1\""),
                        Reply.status(304))
                .on("/a?x&y", Reply.html("<p>first"), Reply.html("<p>second"))
                .on("/old", Reply.html("<p>old"), Reply.status(404))
                .on("/hidden", Reply.html("<meta name=robots content=noindex><p>second"));
        Configuration configuration = new Configuration(Map.of())
                .seeds(List.of(site.url("/")), null)
                .outputDir(temp.resolve("crawl"))
                .set("politeness.delay=0s")
                .set("output.markdown=true")
                .set("output.extract.title=h1");
        try (OpenCrawl first =
                OpenCrawl.start(defaults -> configuration, OpenCrawl.IfExists.REFUSE, null, Hooks.NONE)) {
            first.crawl().run();
        }
        try (OpenCrawl second = OpenCrawl.recrawl(
                new CrawlDirectory(temp.resolve("crawl")), saved -> saved, RecrawlFilter.all(), Hooks.NONE)) {
            second.crawl().run();
        }
    }

    @AfterEach
    void close() throws IOException {
        site.close();
    }

    @Test
    void eachFormatHasTheLatestOfEachPage() throws IOException {
        Pages lines = Pages.parse(export(new JsonLinesExport(), null));
        assertThat(lines.targets()).containsExactly("/", "/a?x&y", "/hidden", "/old");
        assertThat(lines.fields("/", "status", "change", "title")).isEqualTo("304 same =Home");
        assertThat(lines.fields("/a?x&y", "markdown")).isEqualTo("second\n");
        assertThat(export(new CsvExport(), null))
                .contains(",fields.title,stale,content_pass,filename,screenshot_truncated,volatile\r\n", ",'=Home,");
        assertThat(Pages.parse(export(new ChunksExport(2000), null)).urls())
                .as("a noindex page is left out")
                .hasSize(2)
                .contains(site.url("/#top"));
        assertThat(export(new LlmsExport(false), null))
                .startsWith("# =Home\n")
                .contains("(" + site.url("/a?x&y") + ")")
                .doesNotContain("/old", "/hidden");
        assertThat(export(new LlmsExport(true), null)).contains("second").doesNotContain("first");
        assertThat(export(new SitemapExport(), null))
                .contains("/a?x&amp;y</loc>")
                .doesNotContain("/old", "/hidden");
    }

    @Test
    void aSitemapPastTheLimitBecomesAnIndex() throws IOException {
        assertThatThrownBy(() -> export(new SitemapExport(1), null))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("-o");
        assertThat(export(new SitemapExport(1), temp.resolve("map.xml")))
                .contains("<sitemapindex", site.url("/map-2.xml"));
        assertThat(temp.resolve("map-2.xml")).content().containsOnlyOnce("<loc>");
    }

    @Test
    void theCommandRefusesToOverwriteTheCrawl() throws Exception {
        assertThat(Child.run(temp, 2, "export", "crawl", "jsonl", "-o", "crawl/../crawl/pages.jsonl")
                        .err())
                .contains("crawl's own files");
        assertThat(Child.run(temp, 0, "export", "crawl", "jsonl").out()).hasLineCount(4);
    }

    private String export(TextExport export, Path file) throws IOException {
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(temp.resolve("crawl")), Map.of());
                CurrentSite current = new CurrentSite(records, Files.createTempDirectory(temp, "site"))) {
            Export.Source source = new Export.Source(current, Files.createTempDirectory(temp, "scratch"), file);
            StringWriter out = new StringWriter();
            export.check(source);
            export.write(source, out);
            return out.toString();
        }
    }
}
