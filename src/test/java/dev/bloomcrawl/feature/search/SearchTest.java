package dev.bloomcrawl.feature.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.CrawlReader;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.SearchHit;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SearchTest extends CrawlTestBase {
    @BeforeEach
    void serve() {
        site.on("/", Reply.links("/ropes", "/fees", "/jp", "/hidden"))
                .on(
                        "/ropes",
                        page("<h2 id=knots>Knots</h2><p>" + Prose.of(1, 80) + "<h2 id=splicing>Splicing</h2><p>"
                                + Prose.of(2, 150) + " An <b>eye splice</b> makes a lasting loop. " + Prose.of(3, 60)))
                .on(
                        "/fees",
                        page(
                                "<p>Visitors pay nine pounds at the caf\u00e9. Set <code>max_body</code> or trustProxy, <a href=/zebra>here</a>."))
                .on("/jp", page("<p>東京の港に船が入る。<p>ΟΔΟΣ άλφα ёлка nai\u0308ve"))
                .on("/hidden", Reply.html("<meta name=robots content=noindex><main><p>A secret cove."));
    }

    @Test
    void wordsAreFoundInAnyForm() throws IOException {
        crawl("output.markdown=true");

        for (String words : List.of(
                "MAX_BODY", "max body", "trust proxies", "trustproxy", "cafe", "\"nine pounds\"", "“nine pounds”")) {
            assertThat(urls(words)).as(words).containsExactly("/fees");
        }
        for (String words : List.of("東京", "οδος", "αλφα", "елка", "naive", "na\u00efve")) {
            assertThat(urls(words)).as(words).containsExactly("/jp");
        }
        assertThat(urls("\"船\"")).containsExactly("/jp");
        for (String absent : List.of("\"pounds nine\"", "zebra", "secret cove", "what is the xylophone")) {
            assertThat(urls(absent)).as(absent).isEmpty();
        }
        SearchHit hit = find("how do I make splices?").hits().get(0);
        assertThat(hit.url()).isEqualTo("http://a.test/ropes#splicing");
        assertThat(hit.headings()).containsExactly("Guide", "Splicing");
        assertThat(hit.snippet()).contains("An eye splice makes").hasSizeLessThan(400);
    }

    @Test
    void noQueryIsAnError() throws IOException {
        crawl("output.markdown=true");
        Random random = new Random(1);
        List<String> pieces = List.of(
                "\"", "(", "*", ":", "\\", " AND ", "-", "[", "~", " ", "\0", "\ud800", "東", "splice", "a_b", "1.5");

        try (Search search = new Search(List.of(new CrawlDirectory(dir)), pages -> {})) {
            for (int i = 0; i < 100; i++) {
                String words = random.ints(i % 10 == 0 ? 3000 : i % 10, 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(joining());
                assertThat(search.find("splice " + words.replace("\"", ""), 3).hits())
                        .as(Json.text(words))
                        .isNotEmpty();
                assertThat(search.find(words, 3).hits()).hasSizeLessThanOrEqualTo(3);
            }
        }
    }

    @Test
    void theIndexFollowsEditsAndOnlyProofRemovesAPage() throws IOException {
        crawl("output.markdown=true", "fetch.retries=0");
        assertThat(urls("pounds")).isNotEmpty();
        site.on("/fees", page("<p>Mooring is free in winter."))
                .on("/jp", Reply.status(410))
                .on("/ropes", Reply.status(500));
        recrawl(RecrawlFilter.all());

        assertThat(urls("pounds 東京")).isEmpty();
        assertThat(urls("winter splice")).containsExactlyInAnyOrder("/fees", "/ropes#splicing");

        resume("scope.keep=[fees]");
        assertThat(urls("winter splice")).containsExactly("/fees");
    }

    @Test
    void anUnfinishedCrawlIsSearchedAndSaysSo() throws IOException {
        crawl("output.text=true", "limits.max_pages=2", "threads=1");
        assertThat(find("splice").gaps()).singleElement().asString().contains("3 URLs still queued");

        try (Crawl running = open("limits.max_pages=")) {
            assertThat(urls("splice")).containsExactly("/ropes");
            running.run();
        }
        assertThat(urls("pounds")).containsExactly("/fees");
        assertThat(find("pounds").gaps()).isEmpty();
    }

    @Test
    void anyDamagedFileHasTheIndexMadeAgain() throws IOException {
        crawl("output.markdown=true");
        Path index = new CrawlDirectory(dir).searchIndex();
        for (String kind : List.of("segments", ".si", ".cfs", ".cfe")) {
            for (int damage = 0; damage < 3; damage++) {
                assertThat(urls("pounds")).as("before %s %d", kind, damage).containsExactly("/fees");
                Path file;
                try (Stream<Path> files = Files.list(index)) {
                    file = files.filter(each -> each.getFileName().toString().contains(kind))
                            .findAny()
                            .orElseThrow();
                }
                byte[] bytes = Files.readAllBytes(file);
                bytes[bytes.length / 2] ^= 0x55;
                Files.write(file, damage == 0 ? bytes : Arrays.copyOf(bytes, 9));
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusSeconds(1)));
                if (damage == 2) {
                    Files.delete(file);
                }
            }
        }
        assertThat(urls("pounds")).containsExactly("/fees");
    }

    @Test
    void theLibraryAndTheCommandGiveTheSameHits() throws Exception {
        crawl("output.markdown=true");
        try (CrawlReader reader = CrawlReader.open(dir)) {
            assertThat(reader.search("eye splice", 5))
                    .map(SearchHit::url)
                    .containsExactly("http://a.test/ropes#splicing");
        }

        assertThat(Pages.parse(Child.run(temp, 0, "search", dir.toString(), "eye", "splice", "--json")
                                .out())
                        .urls())
                .containsExactly("http://a.test/ropes#splicing");
        assertThat(Child.run(temp, 1, "search", dir.toString(), "xylophone").err())
                .contains("Nothing matches");
    }

    @Test
    void aCrawlWithoutTextNamesTheRemedy() {
        crawl();

        assertThatThrownBy(() -> find("pounds"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("--markdown");
    }

    private List<String> urls(String words) throws IOException {
        return find(words).hits().stream()
                .map(hit -> hit.url().replace("http://a.test", ""))
                .toList();
    }

    private Search.Result find(String words) throws IOException {
        try (Search search = new Search(List.of(new CrawlDirectory(dir)), pages -> {})) {
            return search.find(words, 10);
        }
    }

    private static Reply page(String content) {
        return Reply.html("<title>Harbour</title><main><h1>Guide</h1>" + content);
    }
}
