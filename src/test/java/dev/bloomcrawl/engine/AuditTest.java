package dev.bloomcrawl.engine;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.crawldir.CrawlDirectory;
import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.report.Report;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The report and {@code why}, on real crawls. */
class AuditTest extends CrawlTestBase {
    @BeforeEach
    void serve() {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /private\nSitemap: /map.txt"))
                .on("/map.txt", Reply.text("http://a.test/orphan\nhttp://a.test/2"))
                .on(
                        "/",
                        links(
                                "/1",
                                "/2",
                                "/twin",
                                "/gone",
                                "/old",
                                "/private",
                                "/skip.pdf",
                                "/evil",
                                "http://b.test/out"))
                .on("/1", links("/gone", "/deep"))
                .on("/deep", links("/deeper"))
                .on("/gone", Reply.status(404))
                .on("/old", redirect("/older"))
                .on("/older", redirect("/lost"))
                .on("/lost", Reply.status(410))
                .on(
                        "/evil",
                        Reply.html("<title>&lt;script>x&lt;/script></title><a href='/a;=1+1,x'></a><a href=/evil2>"))
                .on("/evil2", Reply.html("<title>&lt;script>x&lt;/script></title>"))
                .on("/a;=1+1,x", Reply.status(404));
    }

    @Test
    void theReportFindsEachKindOfFault() throws IOException {
        crawl("output.links=true", "scope.exclude=pdf");
        Report report = report();
        assertThat(Files.readAllLines(report.csv()))
                .containsExactlyInAnyOrder(
                        "page,link,status,problem,redirects_to",
                        "http://a.test/,http://a.test/gone,404,HTTP 404,",
                        "http://a.test/1,http://a.test/gone,404,HTTP 404,",
                        "http://a.test/,http://a.test/old,410,HTTP 410,http://a.test/lost",
                        "http://a.test/evil,\"http://a.test/a;'=1+1,x\",404,HTTP 404,");
        assertThat(report.brokenLinks()).isEqualTo(3);
        Document page = Jsoup.parse(report.page());
        assertThat(page.select("script, [src], link")).isEmpty();
        assertThat(page.select("#redirects tbody tr").eachText())
                .containsExactly("2 302 http://a.test/old 302 http://a.test/older 410 http://a.test/lost");
        assertThat(page.select("#titles").text()).contains("2 <script>x</script>");
        assertThat(page.select("#same a").eachText())
                .containsExactlyInAnyOrder(
                        "http://a.test/2", "http://a.test/twin", "http://a.test/orphan", "http://a.test/deeper");
        assertThat(page.select("#unlinked a").eachText()).containsExactly("http://a.test/orphan");
        assertThat(page.select("#skipped").text()).contains("1 disallowed by robots.txt", "1 matched by scope.exclude");
    }

    @Test
    void withoutLinksTheFirstHolderStandsAndALaterPassMends() throws IOException {
        crawl();
        assertThat(report().places()).isEqualTo(3);
        site.on("/gone", links());
        recrawl(RecrawlFilter.all());
        assertThat(report().csv()).content().contains("/old").doesNotContain("/gone");
    }

    @Test
    void aDeadOutwardHostIsABrokenLink() throws IOException {
        fake.name("b.test");
        crawl("scope.check_external=true", "fetch.retries=0");
        Report report = report();
        assertThat(report.csv()).content().contains("http://a.test/,http://b.test/out,,");
        assertThat(report.unfinished()).isZero();
    }

    @Test
    void aCrawlThatIsNotCompleteSaysSo() throws IOException {
        site.on("/", links("/1", "/2"));
        crawl("limits.max_pages=1", "politeness.sitemaps=false");
        Report report = report();
        assertThat(report.unfinished()).isEqualTo(2);
        assertThat(report.page()).content().contains("not complete, with 2 URLs still queued");
    }

    @Test
    void longTablesAreCappedButTheCsvIsWhole() throws IOException {
        site.on("/", links(IntStream.range(0, 450).mapToObj(i -> "/n" + i).toArray(String[]::new)))
                .on("*", Reply.status(404));
        crawl("politeness.sitemaps=false");
        Report report = report();
        assertThat(Files.readAllLines(report.csv())).hasSize(451);
        assertThat(Jsoup.parse(report.page()).select("#broken tbody tr")).hasSize(200);
    }

    @Test
    void whyAnswersForAnyUrl() throws IOException {
        fake.name("dead.test");
        crawl("http://a.test/", "http://dead.test/", "scope.exclude=pdf", "limits.max_depth=2", "fetch.retries=0");
        assertThat(why("http://a.test/deep?utm_source=x#y"))
                .startsWith("fetched: HTTP 200")
                .endsWith("http://a.test/\n    http://a.test/1\n    http://a.test/deep");
        Map.of(
                        "http://a.test/deeper",
                        "kept out: deeper than limits.max_depth",
                        "http://a.test/private",
                        "kept out: disallowed by robots.txt",
                        "http://a.test/private/never-linked",
                        "kept out: disallowed by robots.txt",
                        "http://a.test/skip.pdf",
                        "kept out: matched by scope.exclude: pdf",
                        "b.test/out",
                        "kept out: outside the scope",
                        "http://a.test/map.txt",
                        "fetched: as a sitemap",
                        "http://dead.test/",
                        "parked: http://dead.test: robots.txt",
                        "http://a.test/nowhere",
                        "not seen")
                .forEach((url, answer) -> assertThat(why(url)).startsWith(answer));
        assertThatThrownBy(() -> why("/deep")).isInstanceOf(ConfigException.class);
    }

    @Test
    void whyNamesTheLimitThatKeepsAUrlQueued() {
        crawl("limits.max_pages=1");
        assertThat(why("http://a.test/1")).startsWith("queued: the crawl has reached limits.max_pages");
    }

    private Report report() throws IOException {
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), variables)) {
            return Report.write(records, Files.createTempDirectory(temp, "scratch"));
        }
    }
}
