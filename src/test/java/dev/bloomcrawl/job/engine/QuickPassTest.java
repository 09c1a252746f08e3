package dev.bloomcrawl.job.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuickPassTest extends CrawlTestBase {
    private static final int PAGES = 100;
    private static final RecrawlFilter QUICK = RecrawlFilter.all(RecrawlFilter.Mode.QUICK);

    private final Map<String, String> dates = new ConcurrentHashMap<>();
    private final Map<String, Reply> edits = new ConcurrentHashMap<>();
    private volatile boolean sitemapWorks = true;

    @BeforeEach
    void serve() {
        IntStream.range(0, PAGES).forEach(n -> dates.put("/p" + n, "2020-01-10"));
        site.on("/robots.txt", Reply.text("Sitemap: http://a.test/map.xml"))
                .answer("/map.xml", request -> sitemapWorks ? sitemap() : Reply.status(403))
                .answer("*", request -> edits.getOrDefault(request.target(), page(request.target())));
    }

    @Test
    void onlyNewDatesAndASampleAreAskedFor() {
        crawl();
        edit("/p7", "2020-02-10T08:00:00+01:00");
        dates.put("/fresh", "2020-02-10");

        Pages pass = recrawl(QUICK);

        assertThat(pass.fields("http://a.test/p7", "change")).isEqualTo("changed");
        assertThat(pass.fields("http://a.test/fresh", "change")).isEqualTo("new");
        assertThat(pass.lines()).hasSizeLessThan(20);
        assertThat(status.totals().get(Count.TRUSTED) + pass.lines().size()).isEqualTo(PAGES + 2);
        String leftOut = dates.keySet().stream()
                .filter(target -> !pass.targets().contains(target))
                .findAny()
                .orElseThrow();
        assertThat(why(leftOut)).contains("did not ask for it, as its sitemap's date is still 2020-01-10");
    }

    @Test
    void aPassKnowsWhetherItReadAnyDate() {
        crawl();
        recrawl(QUICK);
        assertThat(status.totals().get(Count.HAS_DATES)).isOne();
        sitemapWorks = false;

        recrawl(QUICK);

        assertThat(status.totals().get(Count.HAS_DATES)).isZero();
    }

    @Test
    void aSampleThatHasChangedEndsTheTrust() {
        crawl();
        dates.keySet().forEach(target -> edit(target, "2020-01-10"));

        assertThat(recrawl(QUICK).lines()).hasSize(PAGES + 1);
        assertThat(status.totals().get(Count.TRUSTED)).isZero();
        assertThat(status.distrusted().causes().get("http://a.test")).contains("had changed while its date had not");
    }

    @Test
    void thePageThatOpensAnOriginIsASampleToo() {
        String opener = crawl().lines().stream()
                .map(line -> line.path("url").asString())
                .filter(url -> url.contains("/p"))
                .findFirst()
                .orElseThrow();
        edit(opener.replace("http://a.test", ""), "2020-01-10");

        assertThat(recrawl(QUICK).lines()).hasSize(PAGES + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void aPageLimitCastsNoDoubtOnTheSitemap(int limit) {
        crawl();
        recrawl(QUICK, "limits.max_pages=" + limit);
        assertThat(status.stopReason()).isEqualTo(StopReason.MAX_PAGES);

        resume("limits.max_pages=");
        assertThat(status.totals().get(Count.TRUSTED)).isGreaterThan(PAGES - 20);
    }

    @Test
    void aNewDateCountsUntilItsPageHasCome() {
        crawl("fetch.retries=0");
        edit("/p7", "2020-02-10");
        edit("/p8", "2020-02-10");
        edits.put("/p8", Reply.status(500));
        recrawl(new RecrawlFilter(Pattern.compile("/p8$"), Instant.MAX, false, RecrawlFilter.Mode.FULL));
        edit("/p8", "2020-02-10");

        assertThat(recrawl(QUICK).targets()).contains("/p7", "/p8").hasSizeLessThan(20);
        assertThat(status.distrusted().count()).isZero();
    }

    @Test
    void aPageThatWasFetchedOnItsDatesOwnDayIsAskedFor() {
        dates.replaceAll((target, old) -> LocalDate.now(ZoneOffset.UTC).toString());
        crawl();

        assertThat(recrawl(QUICK).lines()).hasSize(PAGES + 1);
    }

    @Test
    void nothingIsTrustedWithoutTheSitemapOrUnderNewSettings() {
        crawl();
        assertThat(recrawl(QUICK, "output.markdown=true").lines()).hasSize(PAGES + 1);

        sitemapWorks = false;
        assertThat(recrawl(QUICK).lines()).hasSize(PAGES + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 12, 40})
    void aStopAtAnyStageLosesNoChangeAndRepeatsNoLine(int afterRequests) {
        crawl();
        dates.keySet().forEach(target -> edit(target, "2020-01-10"));
        nextPass = QUICK;
        Crawl crawl = open();
        AtomicInteger asked = new AtomicInteger();
        site.answer("*", request -> {
            if (asked.incrementAndGet() == afterRequests) {
                crawl.stop();
            }
            return edits.getOrDefault(request.target(), page(request.target()));
        });
        run(crawl);
        assertThatThrownBy(() -> recrawl(QUICK)).hasMessageContaining("finish it first");

        assertThat(resume().lines().stream()
                        .filter(line -> line.has("pass"))
                        .map(line -> line.path("url").asString()))
                .doesNotHaveDuplicates()
                .hasSize(PAGES + 1);
    }

    private void edit(String target, String date) {
        dates.put(target, date);
        edits.put(target, page("edited " + target));
    }

    private static Reply page(String name) {
        return Reply.html("<main><p>" + Prose.of(name, 40));
    }

    /** The date stands before the URL in some entries, and after it in others. */
    private Reply sitemap() {
        String entries = new TreeMap<>(dates)
                .entrySet().stream()
                        .map(page -> (page.getKey().length() % 2 == 0
                                        ? "<url><loc>http://a.test%s</loc><lastmod> %s </lastmod></url>"
                                        : "<url><lastmod>%2$s</lastmod><loc>http://a.test%1$s</loc></url>")
                                .formatted(page.getKey(), page.getValue()))
                        .collect(joining());
        return Reply.bytes(
                "text/xml",
                ("<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>" + entries + "</urlset>")
                        .getBytes(UTF_8));
    }
}
