package dev.bloomcrawl.core.frontier;

import static dev.bloomcrawl.testing.Reply.links;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.Stepper;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsTest extends CrawlTestBase {
    @Test
    void thePageLimitIsExactAcrossResumesRetriesAndRefusals() {
        site.tree(500, 0)
                .on("/robots.txt", Reply.text("User-agent: *\nDisallow: /*7$"))
                .on("/5", Reply.status(500));
        assertThat(crawl("limits.max_pages=37", "politeness.per_host=8").lines())
                .hasSize(37);
        assertThat(status.stopReason()).isEqualTo(StopReason.MAX_PAGES);
        assertThat(resume().lines()).hasSize(37);
        assertThat(resume("limits.max_pages=101").targets()).hasSize(101).hasSameElementsAs(site.asked());
    }

    @Test
    void eachHostHasItsOwnLimit() {
        site.tree(100, 0);
        Pages pages = crawl("http://a.test/", "http://b.test/", "limits.max_pages_per_host=7");
        assertThat(pages.urls())
                .hasSize(14)
                .filteredOn(url -> url.contains("a.test"))
                .hasSize(7);
        assertThat(resume("limits.max_pages_per_host=9").lines()).hasSize(18).hasSameSizeAs(site.asked());
    }

    @Test
    void depthIsTheShortestWayEvenWhenThatIsSlowAndARaisedLimitReleasesWhatItHeld() {
        site.on("/", links("/slow", "/fast"))
                .on("/slow", Reply.status(500), Reply.status(500), links("/x"))
                .on("/fast", links("/mid"))
                .on("/mid", links("/x"))
                .on("/x", links("/y"))
                .on("/y", links("/z"));
        assertThat(crawl("limits.max_depth=3").fields("/y", "depth")).isEqualTo("3");
        assertThat(site.asked()).doesNotContain("/z");
        assertThat(status.totals().skipped(SkipReason.DEPTH)).isEqualTo(1);
        assertThat(resume("limits.max_depth=4").fields("/z", "depth", "referrer"))
                .isEqualTo("4 http://a.test/y");
    }

    @Test
    void levelsHoldAcrossTheOriginsOfAHost() {
        site.on("/", links("http://a.test:81/moved", "/mid"))
                .on("/moved", Reply.status(500), Reply.status(500), Reply.redirect("http://a.test/x"))
                .on("/mid", links("/mid2"))
                .on("/mid2", links("/x"));
        assertThat(crawl("limits.max_depth=3").fields("/x", "depth")).isEqualTo("1");
    }

    @Test
    void aLimitThatFallsInsideAnOpenRedirectChainIsStillExact() throws IOException {
        site.on("/", Reply.redirect("/1")).on("/1", Reply.redirect("/2")).on("/2", Reply.status(500));
        Stepper stepper = new Stepper(1, clock.now());
        clock = stepper;
        try (Crawl crawl = create()) {
            stepper.begin(crawl);
            stepper.settle();
        }
        clock = Clock.system();
        assertThat(resume("limits.max_pages=1").targets()).containsExactly("/");
        assertThat(status.stopReason()).isEqualTo(StopReason.MAX_PAGES);
        assertThat(resume("limits.max_pages=").targets()).containsExactlyInAnyOrder("/", "/1", "/2");
    }

    @Test
    void theTimeLimitEndsARunThatCanBeResumed() {
        site.tree(20, 0);
        crawl("limits.max_time=100ms", "politeness.delay=1h");
        assertThat(status.stopReason()).isEqualTo(StopReason.MAX_TIME);
        assertThat(resume("limits.max_time=", "politeness.delay=0").lines()).hasSize(20);
    }

    @Test
    void aPathThatGrowsForEverIsCutOffAndCounted() {
        site.on("/", links("/loop/", "/long/x"))
                .answer(
                        "*",
                        request -> links(
                                request.target().startsWith("/loop") ? "a/b/" : request.target() + "x".repeat(1000)));
        assertThat(crawl().lines()).hasSize(10);
        assertThat(status.totals().skipped(SkipReason.TRAP)).isEqualTo(1);
        assertThat(status.totals().skipped(SkipReason.TOO_LONG)).isEqualTo(1);
    }

    @Test
    void queuesFarLongerThanTheirWindowsAreCrawledOnceEach() {
        String padding = "?" + "p".repeat(1000);
        site.on(
                        "/",
                        links(IntStream.range(0, 2000)
                                .mapToObj(i -> "/" + i + padding)
                                .toArray(String[]::new)))
                .answer(
                        "*",
                        request -> links(
                                "http://b.test" + request.target(),
                                "http://a.test" + request.target()
                                        + "q".repeat(request.target().endsWith("q") ? 0 : 1)));
        assertThat(crawl("scope.mode=any", "scope.learn=false", "limits.max_depth=9", "politeness.per_host=4")
                        .urls())
                .hasSize(8001)
                .doesNotHaveDuplicates();
        assertThat(site.asked()).hasSize(8001);
    }

    @Test
    void aThousandHostsPassThroughRoomForSixteen() {
        originsInMemory = 16;
        site.answer("/", request -> {
            int host = Integer.parseInt(request.host().replaceAll("\\D", ""));
            return links(
                    "/page",
                    "http://h" + (2 * host + 1) % 1000 + ".test/",
                    "http://h" + 2 * host % 1000 + ".test/page",
                    "http://h" + 2 * host % 1000 + ".test/");
        });
        assertThat(crawl("http://h0.test/", "scope.mode=any").urls())
                .hasSize(2000)
                .doesNotHaveDuplicates();
        assertThat(site.requests()).as("one robots.txt each").hasSize(3000);
    }

    @Test
    void slowHostsMakeRoomForOthersAndKeepTheirDelayWhileOutOfMemory() throws IOException {
        originsInMemory = 2;
        site.on("/robots.txt", Reply.text("User-agent: *\nCrawl-delay: 60")).on("/", links("/a"));
        Stepper stepper = new Stepper(1, clock.now());
        clock = stepper;
        try (Crawl crawl = create(Stream.concat(
                        Stream.of("threads=1", "politeness.sitemaps=false"),
                        IntStream.range(0, 9).mapToObj(i -> "http://h" + i + ".test/"))
                .toArray(String[]::new))) {
            stepper.begin(crawl);
            for (int second = 0; second < 170; second++) {
                stepper.settle();
                assertThat(site.requests()).hasSizeLessThanOrEqualTo(9 * (1 + second / 60));
                stepper.pass(Duration.ofSeconds(1));
            }
            assertThat(stepper.settle()).isTrue();
        }
        assertThat(site.requests().stream().map(Site.Request::target).skip(18))
                .hasSize(9)
                .containsOnly("/a");
    }
}
