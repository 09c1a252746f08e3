package dev.bloomcrawl.feature.learn;

import static dev.bloomcrawl.feature.learn.Sites.anchorsTo;
import static dev.bloomcrawl.feature.learn.Sites.count;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a URL is fetched does not depend on which of the ways to it is found first. */
class VouchingTest extends CrawlTestBase {
    /** No sample, so it is held unless something vouches for it. */
    private static final String RARE = "/data/39";

    /** Forty alternates, of which the crawl takes a few samples and holds the rest. */
    @BeforeEach
    void serveAlternates() {
        site.on(
                        "/",
                        Reply.html(IntStream.range(0, 40)
                                        .mapToObj(
                                                n -> "<link rel=alternate type=application/json href=/data/" + n + ">")
                                        .collect(joining())
                                + "<a href=/late rel=nofollow>late</a>"))
                .answer("*", request -> Reply.bytes("application/json", new byte[] {'1'}));
    }

    @Test
    void itStaysHeldIfNothingVouchesForIt() {
        site.on("/late", Reply.html("<link rel=alternate type=application/json href=" + RARE + ">"));

        assertThat(crawl("threads=1").targets()).doesNotContain(RARE);
        assertThat(why(RARE)).contains("feeds and API answers");
    }

    @Test
    void aPlainLinkThatComesAfterItWasHeld() {
        site.on("/late", Reply.html(anchorsTo("/data/#", 40)));

        Pages pages = crawl("threads=1");

        assertThat(count(pages, "/data/")).isEqualTo(40);
        assertThat(pages.targets()).doesNotHaveDuplicates();
        assertThat(status.totals().skipped(SkipReason.UNPRODUCTIVE)).isZero();
    }

    @Test
    void aRedirectThatComesAfterItWasHeld() {
        site.on("/late", Reply.redirect(RARE));

        assertThat(crawl("threads=1").targets()).containsOnlyOnce(RARE);
    }

    @Test
    void anImageThatComesAfterItWasHeld() {
        site.on("/late", Reply.html("<img src=" + RARE + ">"));

        assertThat(crawl("threads=1", "scope.assets=true").targets()).containsOnlyOnce(RARE);
    }

    @Test
    void aSeedOfALaterRun() {
        assertThat(crawl("threads=1").targets()).doesNotContain(RARE);

        assertThat(resume("http://a.test" + RARE).targets()).containsOnlyOnce(RARE);
    }

    @Test
    void aSeedThatIsGivenAgainWhileItWaitsIsStoredOnce() throws IOException {
        crawl("http://a.test/", "http://a.test/early", "threads=1", "limits.max_pages=1");
        resume("http://a.test/", "http://a.test/early");

        assertThat(Files.readAllLines(new CrawlDirectory(dir).seeds()))
                .containsExactly("http://a.test/", "http://a.test/early");
    }

    @Test
    void aSitemapOfALaterPassAndThenEveryPass() {
        assertThat(crawl("threads=1").targets()).doesNotContain(RARE);
        site.on("/robots.txt", Reply.text("Sitemap: http://a.test/map.txt"))
                .on("/map.txt", Reply.text("http://a.test" + RARE));

        assertThat(recrawl(RecrawlFilter.all()).targets()).containsOnlyOnce(RARE);
        assertThat(recrawl(RecrawlFilter.all()).targets()).containsOnlyOnce(RARE);
    }

    /** The link is read while the alternates are queued or held, and the runs end before, between and after. */
    @ParameterizedTest
    @CsvSource({"1, /early", "2, /early", "9, /early", "1, /late", "9, /late", "11, /late", "12, /late"})
    void aPlainLinkAroundAStop(int pagesBeforeStop, String linker) {
        site.on(linker, Reply.links(RARE));
        crawl("http://a.test/", "threads=1", "limits.max_pages=" + pagesBeforeStop);

        Pages pages = resume("http://a.test/early", "limits.max_pages=100");

        assertThat(pages.targets()).containsOnlyOnce(RARE);
    }

    /** Under a depth limit no URL is moved up. */
    @Test
    void aPlainLinkUnderADepthLimit() {
        site.on("/early", Reply.links(RARE));

        assertThat(crawl("http://a.test/", "http://a.test/early", "threads=1", "limits.max_depth=3")
                        .targets())
                .containsOnlyOnce(RARE);
    }
}
