package dev.bloomcrawl.core.frontier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many hosts at once. */
class CrowdTest extends CrawlTestBase {
    @Test
    void everyHostGetsATurnThoughFewFitInMemory() {
        originsInMemory = 16;
        site.tree(1000, 0);
        Pages pages = crawl(seedsAnd(60, "limits.max_pages=600", "politeness.delay=20ms"));
        assertThat(pages.urls().stream().map(url -> WebUrl.parse(url).host()).distinct())
                .hasSize(60);
        assertThat(site.asked()).hasSize(600);
    }

    @ParameterizedTest
    @CsvSource({"3, 1, 3", "1, 4, 4"})
    void oneServerWithManyNamesGetsExactlyItsShare(int perAddress, int perHost, int share) {
        fake.name("h0.test", "203.0.113.9");
        AtomicInteger open = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch full = new CountDownLatch(share + 1);
        site.on("/", (request, out) -> {
            int counted = request.host().equals("h0.test") ? 0 : 1;
            most.accumulateAndGet(open.addAndGet(counted), Math::max);
            full.countDown();
            full.await();
            Thread.sleep(5);
            open.addAndGet(-counted);
            Reply.links().handle(request, out);
        });
        assertThat(crawl(seedsAnd(
                                30,
                                "politeness.robots=false",
                                "politeness.per_address=" + perAddress,
                                "politeness.per_host=" + perHost))
                        .lines())
                .hasSize(30);
        assertThat(most).hasValue(share);
    }

    private static String[] seedsAnd(int hosts, String... settings) {
        return Stream.concat(IntStream.range(0, hosts).mapToObj(i -> "http://h" + i + ".test/"), Stream.of(settings))
                .toArray(String[]::new);
    }
}
