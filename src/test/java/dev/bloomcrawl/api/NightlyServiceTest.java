package dev.bloomcrawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bloomcrawl.Checker;
import dev.bloomcrawl.CrawlReader;
import dev.bloomcrawl.Crawler;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.model.CheckResult;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.Page;
import dev.bloomcrawl.model.PageChange;
import dev.bloomcrawl.model.StoredPage;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library as a service uses it: it crawls each night, hears what changed, and reads, exports or checks the site. */
class NightlyServiceTest {
    private final Site site = new Site();
    private final Map<String, Page> heard = new ConcurrentHashMap<>();

    @TempDir
    Path temp;

    @BeforeEach
    void serve() {
        site.on("/", page("Nine pounds", "/steady", "/going", "/failing", "/old"))
                .answer(
                        "/steady",
                        request -> request.header("If-None-Match").isEmpty()
                                ? page("Free", "/").with("ETag", "\"1\"")
                                : Reply.status(304))
                .on("/going", page("Closing soon"))
                .on("/failing", page("Open"))
                .on("/old", Reply.status(301).with("Location", "/steady"));
    }

    @AfterEach
    void closeSite() throws IOException {
        site.close();
    }

    @Test
    void aCallbackGetsWhatTheLineHasAndTheLinks() {
        nightly().build().run();
        Page page = heard.get("/steady");
        assertThat(page.title()).isEqualTo("Harbour");
        assertThat(page.markdown()).startsWith("# Fees\n\nFree");
        assertThat(page.text()).isEmpty();
        assertThat(page.metadata()).containsEntry("language", "en");
        assertThat(page.fields()).isEqualTo(Map.of("heading", "Fees"));
        assertThat(page.links()).containsExactly(site.url("/"));
        assertThat(page.change()).isEqualTo(Change.NEW);
        assertThat(heard.get("/old").location()).isEqualTo(site.url("/steady"));
    }

    @Test
    void theSameProgramServesTheSecondNight() {
        twoNights();
        assertThat(Stream.of("/", "/steady", "/going")
                        .map(target -> heard.get(target).change()))
                .containsExactly(Change.CHANGED, Change.SAME, Change.GONE);
        assertThat(heard.get("/steady").markdown()).as("after a 304").contains("Free");
        try (CrawlReader crawl = CrawlReader.open(temp.resolve("crawl"))) {
            assertThat(crawl.pages())
                    .extracting(
                            StoredPage::url,
                            StoredPage::isStale,
                            page -> page.markdown().lines().toList().get(2))
                    .containsExactlyInAnyOrder(
                            tuple(site.url("/"), false, "Ten pounds"),
                            tuple(site.url("/steady"), false, "Free"),
                            tuple(site.url("/failing"), true, "Open"));
            assertThat(crawl.urls()).hasSize(5);
            assertThat(crawl.changes().filter(change -> change.url().equals(site.url("/"))))
                    .singleElement()
                    .extracting(PageChange::diff)
                    .asString()
                    .contains("-Nine pounds", "+Ten pounds");
            assertThat(crawl.why(site.url("/going"))).startsWith("fetched: HTTP 404");
            crawl.export("llms-full", temp.resolve("llms.txt"));
            assertThat(temp.resolve("llms.txt"))
                    .content()
                    .contains("Ten pounds", "Open")
                    .doesNotContain("Closing");
            assertThatThrownBy(() -> crawl.export("wacz", temp.resolve("a.wacz")))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("output.warc");
        }
    }

    @Test
    void aNightThatWasStoppedIsFinishedBeforeTheNextBegins() {
        AtomicReference<Crawler> first = new AtomicReference<>();
        first.set(nightly().threads(1).onPage(page -> first.get().stop()).build());
        assertThat(first.get().run().queued()).isPositive();
        nightly().build().run();
        assertThat(heard).doesNotContainKey("/").containsKey("/going");
        assertThat(site.requests("/")).hasSize(1);
    }

    @Test
    void theBuildersSettingsTakeTextAsItIs() {
        site.on("/going", Reply.html("<p id=price>9"));
        nightly()
                .userAgent("tide: #1")
                .extract("price", "#price")
                .exclude("/failing$")
                .maxDepth(1)
                .build()
                .run();
        assertThat(site.requests("/").get(0).header("User-Agent")).isEqualTo("tide: #1");
        assertThat(heard.get("/going").fields()).containsEntry("price", "9");
        assertThat(site.asked()).doesNotContain("/failing");
    }

    @Test
    void aReaderRefusesWhatItCannotRead() {
        assertThatThrownBy(() -> CrawlReader.open(temp)).isInstanceOf(ConfigException.class);
        nightly().build().run();
        CrawlReader crawl = CrawlReader.open(temp.resolve("crawl"));
        Stream<StoredPage> pages = crawl.pages();
        crawl.close();
        assertThatThrownBy(crawl::pages).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(pages::count).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aSiteAndAFolderCanBeChecked() throws IOException {
        site.on("/going", Reply.status(404));
        CheckResult result =
                Checker.of(site.url("/")).set("politeness.delay", "0s").run();
        assertThat(result.passed()).isFalse();
        assertThat(result.findings())
                .filteredOn(CheckResult.Finding::isError)
                .extracting("rule", "link")
                .containsExactly(tuple("broken_link", site.url("/going")));
        Files.writeString(temp.resolve("index.html"), "<title>t</title>\n<a href=none.html>x</a>");
        assertThat(Checker.of(temp.toString()).run().findings().get(0).line()).isEqualTo(2);
        assertThat(Checker.of(temp.toString())
                        .ignore(Pattern.compile("none"))
                        .run()
                        .passed())
                .isTrue();
    }

    private void twoNights() {
        nightly().build().run();
        site.on("/", page("Ten pounds", "/steady", "/going", "/failing", "/old"))
                .on("/going", Reply.status(404))
                .on("/failing", Reply.status(403));
        nightly().build().run();
    }

    private Crawler.Builder nightly() {
        return Crawler.builder()
                .seeds(site.url("/"))
                .directory(temp.resolve("crawl"))
                .delay(Duration.ZERO)
                .maxPages(100)
                .markdown()
                .metadata()
                .extract("heading", "h1")
                .recrawl()
                .onPage(page -> heard.put(page.url().replace(site.url(""), ""), page));
    }

    private static Reply page(String words, String... links) {
        return Reply.html("<html lang=en><title>Harbour</title><main><h1>Fees</h1><p>" + words + "</p></main><nav>"
                + Stream.of(links).map(link -> "<a href=" + link + ">x</a>").collect(Collectors.joining()));
    }
}
