package dev.bloomcrawl.output.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.output.export.ChunksExport;
import dev.bloomcrawl.output.export.CsvExport;
import dev.bloomcrawl.output.export.Export;
import dev.bloomcrawl.output.export.JsonLinesExport;
import dev.bloomcrawl.output.export.MirrorExport;
import dev.bloomcrawl.output.export.Omissions;
import dev.bloomcrawl.output.export.SitemapExport;
import dev.bloomcrawl.output.export.TextExport;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The site as it stands: only proof removes content, and whatever is left out for another page, that page is in. */
class CurrentSiteTest extends CrawlTestBase {
    private static final String MARKDOWN = "output.markdown=true";
    private static final String SKIP = "dedup.pages=skip";

    private Omissions omissions;

    @ParameterizedTest
    @ValueSource(ints = {302, 401, 403, 429, 500})
    void anAnswerThatProvesNothingLeavesTheEarlierContent(int status) throws IOException {
        site.on("/", Reply.links("/a", "/notice")).on("/a", article("a", "")).on("/notice", article("notice", ""));
        crawl(MARKDOWN, "fetch.retries=0");
        site.on("/a", Reply.status(status).with("Location", status == 302 ? "/notice" : null));
        recrawl(RecrawlFilter.all());
        assertThat(Pages.parse(export(new JsonLinesExport())).fields("/a", "status", "stale", "content_pass", "title"))
                .isEqualTo(status + " true 1 a");
        assertThat(export(new ChunksExport(2000))).contains(Prose.of("a", 9).strip());
        assertThat(omissions.warnings("recrawl"))
                .singleElement()
                .asString()
                .contains("1 URL from an earlier pass", "/a");
        assertThat(dir.resolve("markdown/a.test/a.md")).exists();
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 404, 410})
    void proofRemovesAPageEverywhere(int status) throws IOException {
        site.on("/", Reply.links("/a")).on("/a", article("a", ""));
        crawl(MARKDOWN);
        site.on("/a", Reply.status(status).with("Location", status == 301 ? "/" : null));
        recrawl(RecrawlFilter.all());
        assertThat(listed()).containsExactly("/");
        assertThat(omissions.remarks()).singleElement().asString().contains("left out 1 URL");
        assertThat(dir.resolve("markdown/a.test/a.md")).doesNotExist();
    }

    @Test
    void anAnswerOfWhichNothingWasKeptIsNotStale() throws IOException {
        site.on("/", Reply.links("/api"))
                .on("/api", Reply.bytes("application/json", new byte[] {'1'}), Reply.status(401));
        crawl(MARKDOWN);
        recrawl(RecrawlFilter.all());

        assertThat(status.totals().get(Count.STALE)).isZero();
        assertThat(export(new JsonLinesExport())).contains("/api");
        assertThat(omissions.warnings("recrawl")).isEmpty();
    }

    @Test
    void aTableOfFieldsHasEachPageOnceAndEachVariantWithOtherFields() throws IOException {
        String tea = canonical("/tea") + "<h1>Tea</h1><p class=price>";
        site.on("/", Reply.links("/tea", "/tea?reply=1", "/tea?size=2", "/tea/feed", "/tea/old"))
                .on("/tea", Reply.html(tea + "5"))
                .on("/tea?reply=1", Reply.html("<meta name=robots content=noindex>" + tea + "5"))
                .on("/tea?size=2", Reply.html(tea + "9"))
                .on("/tea/feed", Reply.bytes("application/json", new byte[] {'1'}))
                .on("/tea/old", Reply.redirect("/tea"));
        crawl("output.extract.price=.price");

        assertThat(export(new CsvExport(List.of("url", "price"), null)).lines().skip(1))
                .containsExactlyInAnyOrder("http://a.test/,", "http://a.test/tea,5", "http://a.test/tea?size=2,9");
        assertThat(export(new CsvExport(List.of("url", "status"), null)).lines().skip(1))
                .hasSize(6);
    }

    @Test
    void aStalePageIsAGapUntilItComesAgain() {
        site.on("/", Reply.links("/a")).on("/a", article("a", ""), Reply.status(403), article("a", ""));
        crawl(MARKDOWN);
        recrawl(RecrawlFilter.all());
        assertThat(status.totals().get(Count.STALE)).isOne();
        assertThat(why("/a")).contains("earlier pass");
        recrawl(new RecrawlFilter(Pattern.compile("/$"), Instant.MAX, false, RecrawlFilter.Mode.FULL));
        assertThat(status.totals().get(Count.STALE))
                .as("after a pass that leaves it out")
                .isOne();
        recrawl(RecrawlFilter.all());
        assertThat(status.totals().get(Count.STALE)).isZero();
    }

    @Test
    void aCanonicalUrlCountsOnlyIfItLeadsToAnotherGoodPage() throws IOException {
        site.on("/", Reply.links("/back/", "/dead", "/alias", "/real", "/one", "/two", "/t?utm_source=x"))
                .on("/back/", article("back", canonical("/back")))
                .on("/back", Reply.status(301).with("Location", "/back/"))
                .on("/dead", article("dead", canonical("/none")))
                .on("/none", Reply.status(404))
                .on("/alias", article("real", canonical("/real")))
                .on("/real", article("real", canonical("/real")))
                .on("/one", article("circle", canonical("/two")))
                .on("/two", article("circle", canonical("/one")))
                .on("/t?utm_source=x", article("t", canonical("/t")));
        crawl(MARKDOWN);
        assertThat(listed())
                .contains("/", "/back/", "/dead", "/real", "/t")
                .containsAnyOf("/one", "/two")
                .hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(strings = {"<meta name=robots content=noindex>", "<link rel=canonical href=/a>"})
    void thePageItselfTakesThePlaceOfAViewThatCameFirst(String head) throws IOException {
        site.on("/", Reply.links("/view", "/a")).on("/view", article("a", head)).on("/a", article("a", ""));
        Pages pages = crawl(MARKDOWN, SKIP, "threads=1");
        assertThat(pages.fields("/a", "duplicate_of", "markdown_file")).isEqualTo("- markdown/a.test/a.md");
        assertThat(listed()).containsExactlyInAnyOrder("/", "/a");
    }

    @Test
    void aCopyThatAnswersFirstWaitsToSeeWhetherItsOriginalIsGone() {
        site.on("/", Reply.links("/a", "/b")).on("/a", article("a", "")).on("/b", article("a", ""));
        assertThat(crawl(MARKDOWN, SKIP, "threads=1").fields("/b", "duplicate_of"))
                .endsWith("/a");
        site.on("/a", Reply.status(500), Reply.status(404));
        firstRetryWait = Duration.ofMillis(300);
        assertThat(recrawl(RecrawlFilter.all()).fields("/b", "duplicate_of", "markdown_file"))
                .isEqualTo("- markdown/a.test/b.md");
        assertThat(status.totals().skipped(SkipReason.DUPLICATE)).isZero();
    }

    @Test
    void aCopyDoesNotWaitForEverForAnOriginalThatIsNowClosed() {
        site.on("/", Reply.links("/a", "/b")).on("/a", article("a", "")).on("/b", article("a", ""));
        crawl(MARKDOWN, SKIP, "threads=1");
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /a"));
        assertThat(recrawl(RecrawlFilter.all()).targets()).containsExactly("/", "/b");
    }

    @Test
    void aMirrorExportThatFailsLeavesTheEarlierMirrorWhole() throws IOException {
        site.on("/", Reply.links("/a", "/b")).on("/a", article("a", "")).on("/b", article("b", ""));
        crawl("output.files=true");
        Path mirror = temp.resolve("mirror");
        withSite(source -> MirrorExport.write(source), mirror);
        site.on("/a", article("other", ""));
        recrawl(RecrawlFilter.all());
        Files.createDirectories(mirror.resolve(".bloomcrawl-draft/a.test/b.html/in-the-way"));
        assertThatThrownBy(() -> withSite(source -> MirrorExport.write(source), mirror))
                .isInstanceOfAny(IOException.class, UncheckedIOException.class);
        assertThat(mirror.resolve("a.test/a.html")).content().contains("<title>a<");
        assertThat(mirror.resolve("a.test/b.html")).content().contains("<title>b<");
    }

    private List<String> listed() throws IOException {
        return Pattern.compile("<loc>http://a\\.test(.*?)</loc>")
                .matcher(export(new SitemapExport()))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private String export(TextExport export) throws IOException {
        StringWriter out = new StringWriter();
        withSite(source -> export.write(source, out), null);
        return out.toString();
    }

    private void withSite(IOConsumer<Export.Source> export, Path file) throws IOException {
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), variables);
                CurrentSite current = new CurrentSite(records, Files.createTempDirectory(temp, "site"))) {
            Export.Source source = new Export.Source(current, Files.createTempDirectory(temp, "scratch"), file);
            omissions = source.omissions();
            export.accept(source);
        }
    }

    private static Reply article(String name, String head) {
        return Reply.html("<title>" + name + "</title>" + head + "<main><p>" + Prose.of(name, 80));
    }

    private static String canonical(String target) {
        return "<link rel=canonical href='" + target + "'>";
    }
}
