package dev.bloomcrawl.core.frontier;

import static dev.bloomcrawl.testing.Reply.links;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.fetch.Network.Dialer;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.job.engine.Stepper;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutageTest extends CrawlTestBase {
    private static final int PAGES = 13;

    private Stepper stepper;
    private long start;
    private volatile Site.Handler trouble;
    private volatile boolean offline;

    @BeforeEach
    void serve() {
        start = clock.now();
        stepper = new Stepper(1, start);
        clock = stepper;
        firstRetryWait = Duration.ofSeconds(1);
        page("/", links(IntStream.range(1, PAGES).mapToObj(i -> "/" + i).toArray(String[]::new)));
        page("*", links());
        page("/robots.txt", Reply.status(404));
        network = new FakeNetwork(site.address()) {
            @Override
            public void connect(InetSocketAddress address, Dialer dialer) throws IOException {
                if (offline) {
                    throw new SocketException("Network is unreachable");
                }
                super.connect(address, dialer);
            }
        };
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 429, 500, 502, 503, 504})
    void anOutageCostsNoPageAndTheHostGetsOnlyProbes(int code) throws IOException {
        try (Crawl crawl = begin("politeness.delay=1s", "fetch.retries=1")) {
            runFor(3);
            trouble = code == 0 ? (request, out) -> out.close() : Reply.status(code);
            int before = site.requests().size();
            runFor(120);
            assertThat(site.requests().size() - before).isLessThan(18);
            assertThat(crawl.status().down().causes()).containsOnlyKeys("http://a.test");
            assertThat(crawl.why("http://a.test/12").get(0)).contains("its host is down");
            trouble = null;
            assertThat(runFor(120)).isTrue();
            assertThat(crawl.status().down().count()).isZero();
        }
        assertAllGood(PAGES);
        assertThat(warnings.text()).contains("is down", "is back");
    }

    @Test
    void otherHostsCarryOn() throws IOException {
        try (Crawl crawl = begin("http://a.test/", "http://b.test/", "politeness.delay=1s")) {
            runFor(3);
            trouble = (request, out) ->
                    (request.host().equals("a.test") ? Reply.status(502) : links()).handle(request, out);
            runFor(15);
            assertThat(crawl.totals().queued()).isPositive();
        }
        assertThat(Pages.in(dir).urls())
                .filteredOn(url -> url.contains("b.test"))
                .hasSize(PAGES);
    }

    @Test
    void aLongOutageParksTheHostWithItsUrlsQueuedAndAResumeWaitsAgain() throws IOException {
        try (Crawl crawl = begin("politeness.delay=1s", "fetch.outage_wait=1m")) {
            runFor(3);
            trouble = Reply.status(502);
            assertThat(runFor(60)).isFalse();
            assertThat(runFor(10)).isTrue();
            assertThat(crawl.status().parked().causes().get("http://a.test")).contains("fetch.outage_wait", "502");
        }
        try (Crawl crawl = open()) {
            stepper.begin(crawl);
            assertThat(runFor(40)).isFalse();
            trouble = null;
            assertThat(runFor(60)).isTrue();
        }
        assertAllGood(PAGES);
    }

    @Test
    void aFrontEndThatStillServesRobotsTxtDoesNotSpoilARecrawl() throws IOException {
        try (Crawl crawl = create()) {
            stepper.run(crawl, () -> {});
        }
        trouble = (request, out) ->
                Reply.status(request.target().equals("/robots.txt") ? 404 : 502).handle(request, out);
        nextPass = RecrawlFilter.all();
        try (Crawl crawl = open()) {
            stepper.begin(crawl);
            runFor(100);
            trouble = null;
            assertThat(runFor(100)).isTrue();
        }
        assertAllGood(2 * PAGES);
    }

    @Test
    void aSitemapOutlastsAnOutage() throws IOException {
        page("/robots.txt", Reply.text("Sitemap: /map"));
        page("/map", Reply.text("http://a.test/listed"));
        try (Crawl ignored = begin("politeness.delay=1s")) {
            runFor(2);
            trouble = Reply.status(502);
            runFor(100);
            trouble = null;
            runFor(100);
        }
        assertAllGood(PAGES + 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void losingOurOwnNetworkCostsNoPageOfAHostThatIsNewToo(boolean robots) throws IOException {
        site.on(
                "/first",
                (request, out) -> {
                    offline = true;
                    trouble = (next, wire) -> wire.close();
                    links("http://b.test/1").handle(request, out);
                },
                (request, out) -> (trouble == null ? links() : trouble).handle(request, out));
        try (Crawl crawl = begin("http://a.test/first", "scope.mode=any", "politeness.robots=" + robots)) {
            assertThat(runFor(100)).isFalse();
            offline = false;
            trouble = null;
            assertThat(runFor(100)).isTrue();
            assertThat(crawl.status().parked().count()).isZero();
        }
        assertAllGood(2);
    }

    @Test
    void brokenPagesGetTheirLinesPromptly() throws IOException {
        page("*", Reply.status(502));
        try (Crawl crawl = begin()) {
            assertThat(runFor(9)).isTrue();
            assertThat(crawl.totals().failed()).isEqualTo(PAGES - 1);
        }
        assertThat(Pages.in(dir).fields("/7", "status", "attempts")).isEqualTo("502 4");
        assertThat(warnings.all()).isEmpty();
    }

    @Test
    void aHostThatNeverAnsweredFailsPromptly() throws IOException {
        fake.name("dead.test");
        network = fake;
        try (Crawl crawl = begin("http://dead.test/", "http://a.test/")) {
            assertThat(runFor(10)).isTrue();
            assertThat(crawl.status().parked().causes().get("http://dead.test")).contains("DNS");
        }
    }

    @Test
    void aPageThatTakesItsServerDownIsGivenUpInTheEnd() throws IOException {
        long[] upAt = {0};
        site.answer("/", request -> stepper.time() < upAt[0] ? Reply.status(502) : links("/poison"));
        site.answer("/poison", request -> {
            upAt[0] = stepper.time() >= upAt[0] ? stepper.time() + 500_000_000 : upAt[0];
            return Reply.status(502);
        });
        try (Crawl ignored = begin("fetch.retries=0")) {
            assertThat(runFor(300)).isTrue();
        }
        assertThat(Pages.in(dir).fields("/poison", "status")).isEqualTo("502");
    }

    @Test
    void runningOutOfFileDescriptorsCostsNoAttempt() throws IOException {
        AtomicInteger connections = new AtomicInteger();
        network = new FakeNetwork(site.address()) {
            @Override
            public void connect(InetSocketAddress address, Dialer dialer) throws IOException {
                if (connections.incrementAndGet() <= 6) {
                    throw new SocketException("Too many open files");
                }
                super.connect(address, dialer);
            }
        };
        try (Crawl ignored = begin("fetch.retries=0")) {
            assertThat(runFor(100)).isTrue();
        }
        assertAllGood(PAGES);
    }

    @Test
    void theLastRetryOutwaitsTheJvmsMemoryOfAFailedLookUp() throws IOException {
        network = new FakeNetwork(site.address()) {
            @Override
            public List<InetAddress> resolve(String host) throws UnknownHostException {
                if (stepper.time() - start < failureCacheTime().toNanos()) {
                    throw new UnknownHostException(host);
                }
                return super.resolve(host);
            }

            @Override
            public Duration failureCacheTime() {
                return Duration.ofSeconds(10);
            }
        };
        try (Crawl ignored = begin()) {
            runFor(30);
        }
        assertAllGood(PAGES);
    }

    private void page(String target, Site.Handler well) {
        site.answer(target, request -> trouble == null ? well : trouble);
    }

    private Crawl begin(String... words) throws IOException {
        Crawl crawl = create(words);
        stepper.begin(crawl);
        return crawl;
    }

    /** Returns whether the crawl ended within so many seconds. */
    private boolean runFor(int seconds) {
        for (int step = 0; step < 4 * seconds; step++) {
            if (stepper.settle()) {
                return true;
            }
            stepper.pass(Duration.ofMillis(250));
        }
        return false;
    }

    private void assertAllGood(int lines) {
        assertThat(Pages.in(dir).lines())
                .hasSize(lines)
                .allMatch(line -> line.path("status").asInt(0) == 200);
    }
}
