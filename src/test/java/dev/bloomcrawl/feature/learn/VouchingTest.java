package dev.bloomcrawl.feature.learn;

import static dev.bloomcrawl.feature.learn.Sites.anchors;
import static dev.bloomcrawl.feature.learn.Sites.anchorsTo;
import static dev.bloomcrawl.feature.learn.Sites.count;
import static dev.bloomcrawl.feature.learn.Sites.numberIn;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether a URL is fetched does not depend on which of the ways to it is found first. */
class VouchingTest extends CrawlTestBase {
    /** No sample, so it is held unless something vouches for it. */
    private static final String RARE = "/data/39";

    private static final String OTHER = "http://a.test/other";

    /** Forty alternates, of which the crawl takes a few samples and holds the rest. */
    @BeforeEach
    void serveAlternates() {
        site.on("/", Reply.html(alternates(40)))
                .answer("*", request -> Reply.bytes("application/json", new byte[] {'1'}));
    }

    @ParameterizedTest
    @ValueSource(strings = {"<a href=#>data</a>", "<a rel=nofollow href=#>data</a>", "<img src=#>"})
    void aPageThatComesAfterItWasHeld(String markup) {
        crawlUntilItIsHeld();
        long held = status.totals().skipped(SkipReason.UNPRODUCTIVE);
        site.on("/other", Reply.html(markup.replace("#", RARE)));

        assertThat(resume(OTHER, "scope.assets=true").targets()).containsOnlyOnce(RARE);
        assertThat(status.totals().skipped(SkipReason.UNPRODUCTIVE)).isEqualTo(held - 1);
    }

    @Test
    void anotherAlternateLinkReleasesNothing() {
        crawlUntilItIsHeld();
        site.on("/other", Reply.html(alternates(40)));

        assertThat(resume(OTHER).targets()).doesNotContain(RARE);
    }

    @Test
    void aRedirectThatComesAfterItWasHeld() {
        crawlUntilItIsHeld();
        site.on("/other", Reply.redirect(RARE));

        assertThat(resume(OTHER).targets()).containsOnlyOnce(RARE);
    }

    @Test
    void aSeedOfALaterRun() {
        crawlUntilItIsHeld();

        assertThat(resume("http://a.test" + RARE).targets()).containsOnlyOnce(RARE);
    }

    @Test
    void aSeedThatIsGivenAgainWhileItWaitsIsStoredOnce() throws IOException {
        crawl("http://a.test/", OTHER, "threads=1", "limits.max_pages=1");
        resume("http://a.test/", OTHER);

        assertThat(Files.readAllLines(new CrawlDirectory(dir).seeds())).containsExactly("http://a.test/", OTHER);
    }

    @Test
    void aSitemapOfALaterPassAndThenEveryPass() {
        crawlUntilItIsHeld();
        site.on("/robots.txt", Reply.text("Sitemap: http://a.test/map.txt"))
                .on("/map.txt", Reply.text("http://a.test" + RARE));

        assertThat(recrawl(RecrawlFilter.all()).targets()).containsOnlyOnce(RARE);
        assertThat(recrawl(RecrawlFilter.all()).targets()).containsOnlyOnce(RARE);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 9})
    void aPlainLinkThatComesWhileItIsQueuedFromAnEarlierRun(int pagesBeforeStop) {
        site.on("/other", Reply.links(RARE));
        crawl("threads=1", "limits.max_pages=" + pagesBeforeStop);

        assertThat(resume(OTHER, "limits.max_pages=100").targets()).containsOnlyOnce(RARE);
    }

    /** Under a depth limit no URL is moved up, so each is fetched by its entry as an alternate. */
    @Test
    void downloadsThatAreAlternatesTooAreNoMachinery() {
        site.on("/", Reply.html(alternates(150))).on("/other", Reply.html(anchorsTo("/data/#", 150)));

        assertThat(count(crawl("http://a.test/", OTHER, "threads=1", "limits.max_depth=3"), "/data/"))
                .isEqualTo(150);
        assertThat(warnings.all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"limits.max_depth=0, limits.max_depth=5", "politeness.nofollow=true, politeness.nofollow=false"})
    void bothLinksWereKeptOutByARuleThatIsLifted(String rule, String lifted) {
        String nofollow = rule.contains("nofollow") ? "<meta name=robots content=nofollow>" : "";
        site.on("/", Reply.html(nofollow + alternates(40)))
                .on("/other", Reply.html(nofollow + anchorsTo("/data/#", 40)));
        assertThat(count(crawl("http://a.test/", OTHER, "threads=1", rule), "/data/"))
                .isZero();

        assertThat(count(resume(lifted), "/data/")).isEqualTo(40);
    }

    /** Most tabs only repeat their page. The home page lists them all, before any page links to its own. */
    @ParameterizedTest
    @ValueSource(strings = {"<a ", "<a rel=nofollow "})
    void aTabThatAnotherPageLinksToFirst(String anchor) {
        site.on(
                        "/",
                        Reply.html(anchorsTo("/doc?id=#", 40)
                                + anchorsTo("/doc?id=#&tab=reviews", 40).replace("<a ", anchor)))
                .answer("*", request -> {
                    int n = numberIn(request.target());
                    boolean hasReviews = request.target().contains("tab=") && (n == 31 || n == 33);
                    return Reply.html("<p>" + Prose.of(hasReviews ? 100 + n : n, 40) + "</p>"
                            + anchors("/doc?id=" + n + "&tab=reviews"));
                });

        assertThat(crawl("threads=1").targets()).contains("/doc?id=31&tab=reviews", "/doc?id=33&tab=reviews");
    }

    @Test
    void aSeedHasTheLinksOfAnEmbeddedPageFollowed() {
        site.on("/", Reply.html("<img src=/other>")).on("/other", Reply.links("/last"));
        assertThat(crawl("scope.assets=true").targets()).containsExactly("/", "/other");

        assertThat(resume(OTHER).targets()).containsExactly("/", "/last", "/other");
    }

    private void crawlUntilItIsHeld() {
        assertThat(crawl("threads=1").targets()).doesNotContain(RARE);
        assertThat(why(RARE)).contains("feeds and API answers");
    }

    private static String alternates(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> "<link rel=alternate type=application/json href=/data/" + n + ">")
                .collect(joining());
    }
}
