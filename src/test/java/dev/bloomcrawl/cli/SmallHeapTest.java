package dev.bloomcrawl.cli;

import static dev.bloomcrawl.testing.Reply.gzip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hostile sites and large frontiers, in a real process with a heap of 128 MB. */
@Tag("slow")
class SmallHeapTest {
    private static final String BROTLI_OF_300_MB =
            "z///fwAkQOKxQHLv//n//w+ABEAcFoDu/T////8BkACIwwLQvf/n//8/ABIAcVgAuvf//P//B0ACIA4LQPf+n////wBIAMRhAeje"
                    + "//P//x8ACYA4LADd+3/+//8DIAEQhwWge//P//9/ACQA4rAAdO//+f//D4AEQBwWgO79P////wGQAIjDAtC9/+f//z8AEgBxWAC6"
                    + "9//8//8HQAIgDgtA9/6f////AEgAxGEB6N7/8///HwAJgDgsAN37f/7//wMgARCHBaB7/8///38AJADisAB07//zXzQcgARAHBaA"
                    + "rmY4";

    private final Site site = new Site();

    @TempDir
    Path home;

    @AfterEach
    void close() throws IOException {
        site.close();
    }

    @Test
    void manyBombsAndEndlessAnswersAtOnceAreEachCutAndRecorded() throws Exception {
        byte[] blanks = " ".repeat(60 << 20).getBytes(UTF_8);
        byte[] gzip = gzip(blanks);
        List<Site.Handler> bombs = List.of(
                Reply.bytes("text/html", gzip).with("Content-Encoding", "gzip"),
                Reply.bytes("text/html", gzip(gzip)).with("Content-Encoding", "gzip, gzip"),
                Reply.bytes("text/html", Zstd.compress(blanks)).with("Content-Encoding", "zstd"),
                Reply.bytes("text/html", Base64.getDecoder().decode(BROTLI_OF_300_MB))
                        .with("Content-Encoding", "br"),
                endless("HTTP/1.1 200 X\r\nContent-Type: text/html\r\n\r\n", "<p>text</p>"));
        List<String> targets = new ArrayList<>();
        for (int i = 0; i < 3 * bombs.size(); i++) {
            targets.add("/" + i);
            site.on("/" + i, bombs.get(i % bombs.size()));
        }
        site.on("/", Reply.links(targets.toArray(String[]::new)))
                .on("/headers", endless("HTTP/1.1 200 X\r\n", "X-More: 1\r\n"))
                .on("/robots.txt", Reply.text("Sitemap: /blank.gz\nSitemap: /endless.xml"))
                .on(
                        "/blank.gz",
                        Reply.bytes(
                                "application/gzip",
                                gzip(("<urlset><url><loc>" + " ".repeat(60 << 20)).getBytes(UTF_8))))
                .on("/endless.xml", endless("HTTP/1.1 200 X\r\n\r\n<urlset><!--", "<<<<"));
        Child crawl = crawl(site.url("/"), site.url("/headers"), "--per-host=32", "--set=fetch.retries=0");
        Pages pages = Pages.in(home.resolve("crawl"));
        assertThat(targets)
                .allSatisfy(target -> assertThat(pages.fields(target, "length", "truncated", "error"))
                        .isEqualTo("20971520 true -"));
        assertThat(pages.fields("/headers", "error")).isEqualTo("protocol");
        assertThat(crawl.err()).contains("2 sitemaps could not be read in full");
    }

    @Test
    void aMillionLinksAndEndlessNestingFit() throws Exception {
        site.on(
                        "/",
                        Reply.html(IntStream.range(0, 1_000_000)
                                .mapToObj(i -> "<a href=/" + i + ">")
                                .collect(Collectors.joining())))
                .on("/0", Reply.html("<div><b>".repeat(200_000) + "<a href=/deep>"))
                .on("/1", Reply.html("<table><select><svg>".repeat(100_000)));
        Child crawl = crawl("-Xmx256m", site.url("/"), "--max-pages=3", "--set=output.links=true");
        Pages pages = Pages.in(home.resolve("crawl"));
        assertThat(pages.fields("/", "truncated")).isEqualTo("true");
        assertThat(pages.of("/").get("links")).hasSize(250_000);
        assertThat(pages.of("/0").get("links").get(0).asString()).isEqualTo(site.url("/deep"));
        assertThat(pages.fields("/1", "status", "error")).isEqualTo("200 -");
        assertThat(crawl.err()).contains("more links than the limit");
    }

    @Test
    void smallPagesWithLongBasesCannotFillTheHeapWithLinks() throws Exception {
        String links =
                IntStream.range(0, 6000).mapToObj(i -> "<a href=" + i + ">").collect(Collectors.joining());
        site.on("/", Reply.links(IntStream.range(0, 6).mapToObj(i -> "/" + i).toArray(String[]::new)))
                .on("*", Reply.html("<base href=http://other.test/" + "x".repeat(4000) + "/>" + links));
        crawl(site.url("/"), "--per-host=6", "--set=output.links=true");
        assertThat(Pages.in(home.resolve("crawl")).lines())
                .filteredOn(line -> line.has("truncated"))
                .hasSize(6);
    }

    @Test
    void seedsThatOutweighTheHeapAreStreamed() throws Exception {
        String path = "/" + "x".repeat(1000);
        try (Writer seeds = Files.newBufferedWriter(home.resolve("seeds"))) {
            for (int i = 0; i < 45_000; i++) {
                seeds.write(site.url(path + i) + "\n");
            }
        }
        // The guess at /sitemap.xml waits behind the seeds, and is counted with them.
        assertThat(crawl("-Xmx40m", "-s", "seeds", "--max-pages=10", "--set=dedup.expected_urls=50000")
                        .err())
                .contains("10 pages", "44,991 queued");
    }

    @Test
    void markupThatMultipliesItselfIsCutAndTheCrawlGoesOn() throws Exception {
        String fonts = IntStream.range(0, 12)
                .mapToObj(i -> "<font size=" + i + " color=red>")
                .collect(Collectors.joining());
        site.on("/", Reply.links("/odd", "/plain")).on("/odd", Reply.html("<p>" + fonts + "<p>x".repeat(250_000)));
        crawl(site.url("/"), "--set=output.text=true");
        assertThat(Pages.in(home.resolve("crawl")).fields("/odd", "status", "truncated"))
                .isEqualTo("200 true");
    }

    @Test
    void aLargePageGivesAllItsMarkdownOnManyCoresToo() throws Exception {
        site.on(
                "/",
                Reply.html("<p>Some words of a paragraph, which go on for a while.".repeat(10_000) + "<p>The end."));
        crawl("-XX:ActiveProcessorCount=64", site.url("/"), "--set=output.markdown=true");
        assertThat(Pages.in(home.resolve("crawl")).fields("/", "truncated", "markdown"))
                .startsWith("- Some")
                .endsWith("The end.\n");
    }

    @Test
    void largeTextFilesAtOnceAreReadOrCut() throws Exception {
        List<Reply> files = Stream.of("0\n", "*", "é\"\\ ", "Some words of a line.\n")
                .map(piece -> Reply.text(piece.repeat(17_000_000 / piece.getBytes(UTF_8).length)))
                .toList();
        List<String> targets = IntStream.range(0, 8).mapToObj(i -> "/" + i).toList();
        site.on("/", Reply.links(targets.toArray(String[]::new)));
        targets.forEach(target -> site.on(target, files.get(targets.indexOf(target) % files.size())));
        crawl(
                "-Xmx256m",
                site.url("/"),
                "--per-host=8",
                "--skip-duplicates",
                "--set=output.documents=true",
                "--set=output.text=true",
                "--set=output.markdown=true");
        Pages pages = Pages.in(home.resolve("crawl"));
        assertThat(targets).allSatisfy(target -> {
            assertThat(pages.fields(target, "status", "truncated", "error")).isEqualTo("200 true -");
            assertThat(pages.fields(target, "text").length()).isGreaterThan(100_000);
        });
    }

    private Child crawl(String... words) throws Exception {
        List<String> all = new ArrayList<>(List.of("-Xmx128m", "crawl", "--delay=0"));
        all.addAll(List.of(words));
        return Child.run(home, 0, all.toArray(String[]::new));
    }

    /** Goes on far past any limit, until the crawler hangs up. */
    private static Site.Handler endless(String start, String piece) {
        byte[] block = piece.repeat(10_000).getBytes(UTF_8);
        return (request, out) -> {
            out.write(start.getBytes(UTF_8));
            for (int i = 0; i < 10_000; i++) {
                out.write(block);
            }
        };
    }
}
