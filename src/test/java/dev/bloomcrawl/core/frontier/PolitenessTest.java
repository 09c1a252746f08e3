package dev.bloomcrawl.core.frontier;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static dev.bloomcrawl.testing.Reply.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.fetch.RobotsRules;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.Stepper;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolitenessTest extends CrawlTestBase {
    @ParameterizedTest
    @CsvSource({"500ms, 0.1, 500", "500ms, 2, 2000", "0s, 400, 400000"})
    void crawlDelayCanOnlyRaiseTheDelay(String delay, String crawlDelay, int gap) throws IOException {
        site.on("/robots.txt", text("User-agent: *\nCrawl-delay: " + crawlDelay))
                .on("/", redirect("/a"));
        assertThat(timeline("politeness.delay=" + delay)).containsExactly("0 /robots.txt", gap + " /", 2 * gap + " /a");
    }

    @Test
    void theDelayIsSharedByAHostsPortsAndNotSpentOnDisallowedUrls() throws IOException {
        site.on("/robots.txt", text("User-agent: *\nDisallow: /no"))
                .on("/sitemap.xml", Reply.status(404))
                .on("/", links("/no1", "/no2", "http://a.test:81/x"));
        assertThat(timeline("politeness.delay=1s"))
                .containsExactly("0 /robots.txt", "1000 /", "2000 /sitemap.xml", "3000 /robots.txt", "4000 /x");
    }

    @Test
    void retriesWaitLongerEachTimeAndHoldUpNothing() throws IOException {
        site.on("/", links("/down", "/gone", "/ok"))
                .on("/down", Reply.status(500))
                .on("/gone", Reply.status(404));
        assertThat(timeline())
                .endsWith(
                        "0 /down",
                        "0 /gone",
                        "0 /ok",
                        "1000 /down",
                        "3000 /down",
                        "7000 /ok",
                        "7000 /down",
                        "7000 /ok");
        assertThat(Pages.in(dir).fields("/down", "status", "attempts")).isEqualTo("500 4");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"429 | 30", "503 | Tue, 01 Jan 2030 00:00:30 GMT"})
    void retryAfterPausesTheWholeHost(int code, String value) throws IOException {
        Reply busy = Reply.status(code).with("Retry-After", value).with("Date", "Tue, 01 Jan 2030 00:00:00 GMT");
        site.on("/", links("/a", "/b")).on("/a", busy, links());
        assertThat(timeline()).endsWith("0 /a", "30000 /a", "30150 /b");
    }

    @Test
    void aHostThatComplainsIsSlowedDownUntilItStops() throws IOException {
        site.on("/", links("/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8"))
                .on("/1", Reply.status(503))
                .on("/2", Reply.status(429));
        assertThat(timeline("fetch.retries=0"))
                .endsWith("0 /1", "250 /2", "750 /3", "1000 /4", "1150 /5", "1250 /6", "1250 /7", "1250 /8");
    }

    @Test
    void aHostThatAsksForOverTenMinutesIsParkedUntilTheNextRun() {
        site.on("/", links("/a", "/b")).on("/a", Reply.status(503).with("Retry-After", "99999999999"), links());
        assertThat(crawl("politeness.per_host=1").targets()).containsExactly("/");
        assertThat(status.stopReason()).isEqualTo(StopReason.HOSTS_BLOCKED);
        assertThat(status.parked().causes().get("http://a.test")).contains("Retry-After");
        assertThat(resume().targets()).containsExactlyInAnyOrder("/", "/a", "/b");
        assertThat(status.parked().count()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 401, 403, 404, 410})
    void aMissingRobotsTxtAllowsAll(int code) {
        site.on("/robots.txt", Reply.status(code));
        assertThat(crawl().targets()).containsExactly("/");
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 500, 501, 503})
    void anUnreachableRobotsTxtParksOnlyItsOrigin(int code) {
        site.on("/", links("http://a.test:81/x", "/y"))
                .answer("/robots.txt", request -> Reply.status(request.host().endsWith(":81") ? code : 404));
        assertThat(crawl("fetch.retries=1").targets()).containsExactlyInAnyOrder("/", "/y");
        assertThat(site.requests("/robots.txt")).hasSize(3);
        assertThat(status.parked().causes().get("http://a.test:81")).contains("robots.txt", "HTTP " + code);
    }

    @Test
    void robotsTxtIsFollowedToAnotherHostAndMatchedByTheAgentsName() {
        site.on("/robots.txt", redirect("http://cdn.test/r"))
                .on("/r", text("User-agent: *\nDisallow: /\nUser-agent: MYBOT\nDisallow: /no"))
                .on("/", links("/no?a=b|c", "/%6Eo", "/yes"));
        assertThat(crawl("user_agent=MyBot/2 (+http://b.test)").targets()).containsExactlyInAnyOrder("/", "/yes");
    }

    @Test
    void aDisallowedSpellingDoesNotCostThePageOrItsLine() {
        site.on("/robots.txt", text("User-agent: *\nDisallow: /*utm_\nDisallow: /*jsessionid"))
                .on("/", links("/a?utm_source=menu", "/a", "/b"))
                .on("/b", redirect("/b;jsessionid=1"));
        assertThat(crawl().targets())
                .containsExactlyInAnyOrder("/", "/a", "/b")
                .containsExactlyInAnyOrderElementsOf(site.asked());
    }

    @Test
    void oneUrlThatAlwaysAsksForAnHourDoesNotBlockItsHostForEver() {
        site.on("/", links("/a", "/b"))
                .on("/a", Reply.status(503).with("Retry-After", 3600))
                .on("/b", links("/c"));
        crawl("politeness.per_host=1");
        assertThat(resume().targets()).containsExactlyInAnyOrder("/", "/b", "/c");
        assertThat(status.totals().queued()).isEqualTo(1);
    }

    @Test
    void aRobotsTxtThatRedirectsForEverCountsAsMissing() {
        site.on("/robots.txt", redirect("/robots.txt"));
        assertThat(crawl().targets()).containsExactly("/");
    }

    @Test
    void robotsTxtIsReadUpToItsLimitAndCutAtALineEnd() {
        String head = "User-agent: *\n";
        String rules = "\nDisallow: /early\nDisallow: /";
        site.on("/robots.txt", text(head + "#".repeat((512 << 10) - head.length() - rules.length()) + rules + "late\n"))
                .on("/", links("/early", "/late"));
        assertThat(crawl("limits.max_body=1KB").targets()).containsExactlyInAnyOrder("/", "/late");
    }

    @Test
    void robotsTxtIsAskedForAgainAfterADay() throws IOException {
        site.on("/robots.txt", text(""), text("User-agent: *\nDisallow: /2")).on("/", links("/1", "/2"));
        Stepper stepper = new Stepper(1, clock.now());
        clock = stepper;
        try (Crawl crawl = create("politeness.delay=10h", "politeness.sitemaps=false")) {
            stepper.begin(crawl);
            while (!stepper.settle()) {
                stepper.pass(Duration.ofHours(10));
            }
        }
        assertThat(site.requests().stream().map(Site.Request::target))
                .containsExactly("/robots.txt", "/", "/1", "/robots.txt");
    }

    @Test
    void aFailedRefreshOfRobotsTxtLeavesTheOldRulesInForce() throws IOException {
        site.on("/robots.txt", text("User-agent: *\nDisallow: /no"), Reply.status(503))
                .on("/", links("/1", "/2", "/no"));
        Stepper stepper = new Stepper(1, clock.now());
        clock = stepper;
        try (Crawl crawl = create("politeness.delay=10h")) {
            stepper.begin(crawl);

            for (int turn = 0; turn < 8 && !stepper.settle(); turn++) {
                stepper.pass(Duration.ofHours(10));
            }
            assertThat(crawl.status().parked().count()).isZero();
        }
        assertThat(site.requests("/robots.txt").size()).isGreaterThan(1);
        assertThat(site.asked()).containsExactly("/", "/1", "/2");
    }

    @ParameterizedTest
    @CsvSource({
        "/index.html, /, true",
        "/index.html, /index.html, false",
        "/*.js$, /node.js/app.js, false",
        "/*.js$, /node.js/guide, true",
        "/a*b*c, /a-c-b, true",
        "/%7Ea, /~a, false",
        "/a%2Ab, /a*b, false"
    })
    void rulesAreMatchedByTheStandard(String rule, String target, boolean allowed) {
        assertThat(new RobotsRules("http://a.test", "User-agent: *\nDisallow: " + rule, "bot")
                        .allows(WebUrl.parse("http://a.test" + target)))
                .isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 2"})
    void nofollowIsObeyedWithRobots(boolean robots, int pages) {
        site.on("/", links("/a").with("X-Robots-Tag", "none"));
        assertThat(crawl("politeness.robots=" + robots).lines()).hasSize(pages);
        assertThat(Pages.in(dir).fields("/", "noindex")).isEqualTo("true");
    }

    @Test
    void aHostGetsExactlyItsShareOfRequestsAndAStuckOneHoldsUpNoOther() {
        AtomicInteger open = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch othersDone = new CountDownLatch(20 + 3);
        site.on("/", links(IntStream.range(0, 20).mapToObj(i -> "/" + i).toArray(String[]::new)))
                .on("*", (request, out) -> {
                    if (request.host().equals("a.test")) {
                        most.accumulateAndGet(open.incrementAndGet(), Math::max);
                        othersDone.countDown();
                        othersDone.await();
                        Thread.sleep(5);
                        open.decrementAndGet();
                    } else {
                        othersDone.countDown();
                    }
                    links().handle(request, out);
                });
        assertThat(crawl("http://a.test/", "http://b.test/", "politeness.per_host=3")
                        .lines())
                .hasSize(42);
        assertThat(most.get()).isEqualTo(3);
    }

    /** Returns each request with its time in milliseconds, on a clock that moves in steps of 50. */
    private List<String> timeline(String... settings) throws IOException {
        Stepper stepper = new Stepper(1, clock.now());
        clock = stepper;
        firstRetryWait = Duration.ofSeconds(1);
        List<String> timeline = new ArrayList<>();
        try (Crawl crawl = create(settings)) {
            stepper.begin(crawl);
            boolean over = false;
            for (int millis = 0; !over; millis += 50) {
                over = stepper.settle();
                while (timeline.size() < site.requests().size()) {
                    timeline.add(
                            millis + " " + site.requests().get(timeline.size()).target());
                }
                stepper.pass(Duration.ofMillis(50));
            }
        }
        return timeline;
    }
}
