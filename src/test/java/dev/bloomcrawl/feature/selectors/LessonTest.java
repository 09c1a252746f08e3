package dev.bloomcrawl.feature.selectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.Crawler;
import dev.bloomcrawl.base.config.Examples;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.export.SavedPages;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Shop;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LessonTest {
    @TempDir
    static Path temp;

    static String origin;

    @BeforeAll
    static void crawl() throws IOException {
        try (Site site = Shop.stock(new Site(), "price")) {
            origin = site.url("");
            crawl(site, temp);
        }
    }

    @Test
    void theOtherPagesDecideBetweenSelectorsThatFitTheExamples() throws IOException {
        Lesson lesson = learn("""
                @/rope/1: {name: rope 1, price: $1.50, maker: Mühle B}
                @/rope/2: {name: Rope 2, price: $2.50, maker: Mühle C}""");
        assertThat(lesson.yaml()).isEqualTo("""
                output:
                  extract:
                    name: {selector: 'meta[property="og:title"]', attribute: content}
                    price: .price
                    maker: 'th:containsOwn(Maker) + td'
                """);
        assertThat(lesson.report())
                .anyMatch(line -> line.startsWith("maker: matches 12 of the 12 saved pages"))
                .anyMatch(line -> line.startsWith("price: .cart fits the examples too, and differs on 6 pages"));
    }

    @Test
    void aLabelThatIsTheFieldsNameBeatsANumberThatFitsByChance(@TempDir Path other) throws IOException {
        try (Site site = new Site()) {
            site.on(
                            "/",
                            Reply.links(IntStream.rangeClosed(1, 9)
                                    .mapToObj(n -> "/" + n)
                                    .toArray(String[]::new)))
                    .answer(
                            "*",
                            request -> Reply.html(
                                    "<title>Tea no. # - Shop</title><h1>Tea no. #</h1><table><tr><td>Stock<td>#</table>"
                                            .replace("#", request.target().substring(1))));
            crawl(site, other);

            assertThat(learn(other, site.url(""), "@/1: {stock: '1'}\n@/2: {stock: '2'}")
                            .yaml())
                    .contains("stock: 'td:containsOwn(Stock) + td'");
        }
    }

    @Test
    void severalValuesForAFieldGiveRows() throws IOException {
        Lesson lesson = learn("@/: {name: [Rope 0, Rope 1], price: ['$1,201.50', '$1,202.50'], sku: [R0, R1]}");
        assertThat(lesson.yaml()).contains("items:", "selector: .item", "name: h2", "price: .price", "regex: 'SKU");
        assertThat(lesson.report()).contains("  name: is in 12 of 12 rows", "  price: is in 9 of 12 rows");
    }

    @Test
    void examplesFromDifferentPlacesGiveTheBestSelectorAndAWord() throws IOException {
        assertThat(learn("@/rope/1: {x: Mühle B}\n@/rope/2: {x: Mühle C}\n@/rope/4: {x: $4.50}")
                        .report())
                .anyMatch(line -> line.contains("misses that of " + origin + "/rope/4"));
    }

    @Test
    void aValueThatIsNotThereIsNamedWithTheNearestText() {
        assertThatThrownBy(() -> learn("\n@/rope/1: {maker: Muehle B}"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("examples.yml", "2", "the nearest text is \"Mühle B\"");
        assertThatThrownBy(() -> learn("@/chain: {name: Chain}")).hasMessageContaining("not a saved HTML page");
    }

    private static void crawl(Site site, Path folder) {
        Crawler.builder()
                .seeds(site.url("/"))
                .directory(folder.resolve("shop"))
                .delay(Duration.ZERO)
                .set("output.files", "true")
                .build()
                .run();
    }

    private static Lesson learn(String examples) throws IOException {
        return learn(temp, origin, examples);
    }

    private static Lesson learn(Path folder, String site, String examples) throws IOException {
        Path file = Files.writeString(folder.resolve("examples.yml"), examples.replace("@", site));
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(folder.resolve("shop")), Map.of());
                SavedPages saved = new SavedPages(records, Files.createTempDirectory(temp, "scratch"))) {
            return Lesson.learn(saved, Examples.read(file));
        }
    }
}
