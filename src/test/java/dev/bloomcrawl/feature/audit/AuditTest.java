package dev.bloomcrawl.feature.audit;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.feature.render.Viewer;
import dev.bloomcrawl.feature.report.Report;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
        assertThat(report.targets()).isEqualTo(3);
        Document page = Jsoup.parse(report.page());
        assertThat(page.select("[src], link")).isEmpty();
        assertThat(page.select("script")).as("its data and its own script").hasSize(2);
        assertThat(page.select("#duplicate_title").text()).contains("2 several pages have \"<script>x</script>\"");
        assertThat(page.select("#duplicate_content a").eachText())
                .containsExactlyInAnyOrder(
                        "http://a.test/2", "http://a.test/twin", "http://a.test/orphan", "http://a.test/deeper");
        assertThat(page.select("#orphan_page a").eachText()).containsExactly("http://a.test/orphan");
        assertThat(page.select("#skipped").text()).contains("1 disallowed by robots.txt", "1 matched by scope.exclude");
    }

    @Test
    void withoutLinksTheFirstHolderStandsAndALaterPassMends() throws IOException {
        crawl();
        assertThat(report().rows()).isEqualTo(3);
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
        assertThat(report.coverage().unfinished()).isZero();
    }

    @Test
    void aCrawlThatIsNotCompleteSaysSo() throws IOException {
        site.on("/", links("/1", "/2"));
        crawl("limits.max_pages=1", "politeness.sitemaps=false");
        Report report = report();
        assertThat(report.coverage().unfinished()).isEqualTo(2);
        assertThat(report.page()).content().contains("not complete, with 2 URLs still queued");
    }

    @Test
    void longTablesShowTheMostFrequentAndTheCsvIsWhole() throws IOException {
        site.on("/n0", links("/n99"));
        site.on("/", links(IntStream.range(0, 450).mapToObj(i -> "/n" + i).toArray(String[]::new)))
                .on("*", Reply.status(404));
        crawl("politeness.sitemaps=false", "output.links=true");
        Report report = report();
        assertThat(Files.readAllLines(report.csv())).hasSize(451);
        assertThat(Jsoup.parse(report.page()).select("#broken_link tbody tr").eachText())
                .hasSize(200)
                .first()
                .asString()
                .startsWith("2 http://a.test/n99");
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
        assertThatThrownBy(() -> why("ftp://a.test/")).isInstanceOf(ConfigException.class);
    }

    @Test
    void whyNamesTheLimitThatKeepsAUrlQueued() {
        crawl("limits.max_pages=1");
        assertThat(why("http://a.test/1")).startsWith("queued: the crawl has reached limits.max_pages");
    }

    @Test
    void aSiteThatIsDownIsNotReportedAsSound() throws Exception {
        fake.name("a.test");
        crawl("fetch.retries=0");
        Child.run(temp, 1, "report", "crawl", "--fail-on-broken");
        assertThat(Jsoup.parse(dir.resolve("report.html")).select("#incomplete").text())
                .contains("http://a.test/", "dns");
    }

    @Test
    void linksToAHostOfTheSiteThatIsDownAreBroken() throws IOException {
        fake.name("docs.a.test");
        site.on("/", links("http://docs.a.test/guide"));
        crawl("scope.mode=domain", "fetch.retries=0");
        assertThat(report().csv()).content().contains("http://a.test/,http://docs.a.test/guide,,", "dns");
    }

    @Test
    void aReportThatFailsLeavesNoFile() throws IOException {
        crawl();
        Files.createDirectories(dir.resolve("report.html/in the way"));
        assertThatThrownBy(this::report).isInstanceOf(IOException.class);
        assertThat(dir).isDirectoryNotContaining("glob:**.tmp");
    }

    @Test
    void whyKnowsThatRobotsTxtWillKeepAQueuedUrlOut() {
        crawl("limits.max_pages=1");
        assertThat(why("/private")).startsWith("kept out: disallowed by robots.txt");
    }

    @Test
    void aReaderFindsOnePageOfManyOnAPhone() throws Exception {
        Browsers.assumeOne();
        site.on("/map.txt", Reply.text(""))
                .on(
                        "/",
                        links(Stream.concat(
                                        IntStream.range(0, 300).mapToObj(i -> "/n" + i),
                                        Stream.of("/погода", "/evil", "https://b.test:1/", "http://dead.test/"))
                                .toArray(String[]::new)))
                .on("/%D0%BF%D0%BE%D0%B3%D0%BE%D0%B4%D0%B0", links("/gone"))
                .on("/n299", links("/погода"));
        fake.name("dead.test");
        crawl("output.audit=true", "scope.check_external=true", "fetch.retries=0", "fetch.timeout=2s");
        try (Viewer viewer = new Viewer(temp)) {
            viewer.open(report().page().toUri().toString(), Viewer.PHONE);
            assertThat(viewer.text("#broken_link")).contains("http://dead.test/", "dns", "https://b.test:1/");
            viewer.run("document.querySelectorAll('#pages th')[3].click()");
            assertThat(viewer.text("#pages tbody tr"))
                    .as("the most linked of all comes first")
                    .contains("http://a.test/погода");
            viewer.type("#search", "ПОГОДА");
            assertThat(viewer.text("#matches")).startsWith("1 of 3");
            assertThat(viewer.narrowestCell()).isGreaterThan(200);
            viewer.run("document.querySelector('#pages tbody button').click()");
            assertThat(viewer.text("dialog[open]"))
                    .contains("200", "broken_link http://a.test/gone", "link here: 2", "http://a.test/n299");
            viewer.type("#search", "evil2");
            assertThat(viewer.text("#pages tbody")).contains("<script>x</script>");
        }
    }

    @Test
    void aPastedUrlComesFirstAndEachPartOfARightToLeftOneKeepsItsPlace() throws Exception {
        Browsers.assumeOne();
        String persian = "/می\u200cخواهم/کتاب/12";
        site.on("/robots.txt", Reply.status(404))
                .on(
                        "/",
                        links(Stream.concat(
                                        IntStream.range(0, 250).mapToObj(i -> "/docs/" + i),
                                        Stream.of("/docs/", persian, "/r1"))
                                .toArray(String[]::new)))
                .answer(
                        "*",
                        request -> request.target().startsWith("/docs/")
                                ? Reply.html("<a href=/gone>x</a>"
                                        + (request.target().length() > 6 ? "<img src=/lost>" : ""))
                                : Reply.status(404))
                .on("/r1", redirect("/r2"))
                .on("/r2", Reply.status(301).with("Location", "/2"))
                .on("/2", links());
        crawl("output.audit=true", "scope.learn=false");
        Report report = report();
        try (Viewer viewer = new Viewer(temp)) {
            viewer.open(report.page().toUri().toString(), Viewer.PHONE);
            assertThat(viewer.text(".verdict")).isEqualTo(report.counts()).startsWith(report.rows() + " errors");
            assertThat(viewer.text(".tile.bad b")).isEqualTo(String.valueOf(report.rows()));
            assertThat(viewer.text("#broken_link")).contains("with 2 causes", "broken-links.csv lists all", persian);
            assertThat(viewer.text("#redirect_chain")).contains("302 to http://a.test/r2, 301 to http://a.test/2");
            assertThat(
                            viewer.run(
                                    "[...document.querySelector('#broken_link tbody tr').cells].map(cell => getComputedStyle(cell, '::before').content).join()"))
                    .contains("Problem", "Found on");
            assertThat(
                            viewer.run(
                                    "[...document.querySelectorAll('#broken_link bdi')].map(part => part.getBoundingClientRect())"
                                            + ".every((box, i, all) => i == 0 || box.left >= all[i - 1].left || box.top > all[i - 1].top + 5)"))
                    .isEqualTo("true");
            viewer.type("#search", "http://a.test/docs/#install");
            assertThat(viewer.text("#pages tbody button")).isEqualTo("http://a.test/docs/");
            viewer.type("#search", "http://a.test" + persian);
            assertThat(viewer.text("#matches")).startsWith("1 of");
        }
    }

    @Test
    void aSiteThatClosesOnlyItsFormsToRobotsIsChecked() throws IOException {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /w?"))
                .on(
                        "/",
                        links(Stream.concat(
                                        IntStream.range(0, 30).mapToObj(i -> "/w?action=edit&title=" + i),
                                        Stream.of("/2"))
                                .toArray(String[]::new)));
        crawl("output.audit=true");
        assertThat(Jsoup.parse(report().page()).select("#incomplete")).isEmpty();
    }

    private Report report() throws IOException {
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), variables)) {
            return Report.write(records, Files.createTempDirectory(temp, "scratch"));
        }
    }
}
