package dev.bloomcrawl.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.CrawlReader;
import dev.bloomcrawl.core.frontier.Clock;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.PageChange;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VolatilityTest extends CrawlTestBase {
    private final AtomicInteger requests = new AtomicInteger();
    private volatile String price = "nine";
    private final AtomicInteger night = new AtomicInteger();

    @BeforeEach
    void serve() {
        AtomicInteger turn = new AtomicInteger();
        site.on("/", Reply.links("/quote", "/token", "/feed", "/random", "/news"))
                .answer(
                        "/quote",
                        request -> page("<p>" + Prose.of(requests.incrementAndGet(), 12) + "<p>A night costs " + price))
                .answer(
                        "/token",
                        request -> Reply.html("<main><h1>Fees</h1><p>" + Prose.of(1, 60) + "<p>A night costs " + price
                                + "<form><input type=hidden value=" + requests.incrementAndGet()
                                + "></form></main><footer>Page: <b>" + night + "ms</b></footer>"))
                .answer(
                        "/feed",
                        request -> Reply.bytes(
                                "application/rss+xml",
                                ("<rss><built>" + Instant.now().getEpochSecond() + "-" + night + "</built><item>"
                                                + price + "</item></rss>")
                                        .getBytes(UTF_8)))
                .answer("/random", request -> Reply.redirect(turn.incrementAndGet() % 2 == 0 ? "/quote" : "/news"))
                .answer("/news", request -> page("<p>" + Prose.of("night " + night, 30)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatDiffersOnEveryRequestIsLearnedAndHidesNoEdit(boolean withText) {
        crawl("output.markdown=" + withText);
        nextNight();

        assertThat(changed(nextNight())).containsExactly("/news");
        assertThat(why("/quote")).contains("counts as no change");
        assertThat(status.totals().get(Count.VOLATILE)).isEqualTo(withText ? 2 : 3);

        int asked = site.requests("/quote").size();
        assertThat(changed(nextNight())).containsExactly("/news");
        assertThat(site.requests("/quote")).hasSize(asked + 2);

        price = "ten";
        assertThat(changed(nextNight())).containsExactlyInAnyOrder("/news", "/quote", "/token", "/feed");
    }

    @Test
    void anEditDuringAStopIsNotTakenForNoise() {
        crawl("output.markdown=true", "http://a.test/news");
        nextNight();
        night.incrementAndGet();
        nextPass = RecrawlFilter.all();
        Crawl crawl = open();
        site.answer("/news", request -> {
            crawl.stop();
            return page("<p>" + Prose.of("night " + night, 30));
        });
        run(crawl);
        night.incrementAndGet();
        Clock system = Clock.system();
        clock = () -> system.now() + Duration.ofHours(1).toNanos();

        assertThat(resume().lines())
                .map(line -> line.path("change").asString(""))
                .containsExactly("", "changed", "changed");
    }

    @Test
    void aFootersTimingIsNoChangeThoughTwoRequestsTakeEquallyLong() {
        site.answer("/page", request -> Reply.html("<p>Welcome<footer>Page: <b>" + night + "ms</b></footer>"));
        crawl("http://a.test/page");
        nextNight();

        assertThat(changed(nextNight())).isEmpty();
    }

    @Test
    void norIsItOnAPageThatTookEquallyLongOnEarlierNights() {
        site.answer(
                        "/page",
                        request ->
                                Reply.html("<a href=/steady>Welcome</a><footer>Page: <b>" + night + "ms</b></footer>"))
                .answer(
                        "/steady",
                        request -> Reply.html("<p>Steady<footer>Page: <b>" + night.get() / 3 + "ms</b></footer>"));
        crawl("http://a.test/page", "threads=1");
        nextNight();
        nextNight();

        assertThat(changed(nextNight())).isEmpty();
    }

    @Test
    void aLineWithTheDateAndMinuteOfTheRequestIsCountedApartAndHidesNoEdit() {
        DateTimeFormatter format = DateTimeFormatter.ofPattern("HH:mm:ss, d MMMM yyyy", Locale.ENGLISH);
        site.answer(
                "/page",
                request -> page("<p>Changes from "
                        + format.format(OffsetDateTime.now(ZoneOffset.UTC).withSecond(night.get()))
                        + "<p>A night costs " + price));
        crawl("http://a.test/page", "output.text=true");

        assertThat(nextNight().fields("/page", "change", "volatile")).isEqualTo("same true");
        price = "ten";
        assertThat(changed(nextNight())).containsExactly("/page");
    }

    @Test
    void aDeployBetweenTwoLooksHidesNoLaterEdit() {
        site.on(
                "/page",
                Stream.of(1, 2, 3, 4, 5).map(n -> page("<p>Version " + n)).toArray(Reply[]::new));
        crawl("output.markdown=true", "http://a.test/page");
        nextNight();
        assertThat(changed(nextNight())).isEmpty();

        assertThat(changed(nextNight())).containsExactly("/page");
    }

    @Test
    void aRefusalOfTheSecondLookDoesNotCostThePage() {
        site.on("/page", page("<p>One"), page("<p>Two"), page("<p>Three"), Reply.status(403), page("<p>Three"));
        crawl("output.markdown=true", "http://a.test/page");
        nextNight();

        assertThat(nextNight().fields("/page", "change", "markdown"))
                .startsWith("changed")
                .contains("Three");
    }

    @Test
    void aNewTitleOrNoindexIsAChange() {
        String body = "<main><p>" + Prose.of(1, 40);
        site.on(
                "/page",
                Reply.html("<title>A</title>" + body),
                Reply.html("<title>B</title>" + body),
                Reply.html("<title>B</title><meta name=robots content=noindex>" + body));
        crawl("output.markdown=true", "http://a.test/page");

        for (String shown : List.of("+title: B", "+noindex: true")) {
            nextNight();
            try (CrawlReader reader = CrawlReader.open(dir)) {
                assertThat(reader.changes())
                        .singleElement()
                        .extracting(PageChange::diff)
                        .asString()
                        .contains(shown);
            }
        }
    }

    @Test
    void aPlaceExplainsOnlyWhatLiesWithinIt() {
        Volatility yesterday = Volatility.settled(List.of("a", "x", "b", "c"), false);
        Volatility seen = yesterday.afterLook(List.of("a", "y", "b", "c")).afterLook(List.of("a", "z", "z", "b", "c"));

        assertThat(Volatility.parse(seen.save())).isEqualTo(seen);
        assertThat(seen.explains(List.of("a", "q", "r", "s", "b", "c"))).isTrue();
        assertThat(seen.explains(List.of("a", "q", "B", "c"))).isFalse();
        assertThat(seen.explains(List.of("a", "q", "c", "b"))).isFalse();
        assertThat(seen.explains(List.of("a", "q", "b", "c", "d"))).isFalse();
        List<String> withNotice = List.of("a", "notice", "z", "z", "b", "c");
        assertThat(yesterday
                        .afterLook(List.of("a", "notice", "y", "b", "c"))
                        .afterLook(withNotice)
                        .explains(withNotice))
                .isFalse();
    }

    private Pages nextNight() {
        night.incrementAndGet();
        return recrawl(RecrawlFilter.all());
    }

    private static List<String> changed(Pages pass) {
        assertThat(pass.urls()).doesNotHaveDuplicates();
        return new Pages(pass.lines().stream()
                        .filter(line -> !line.path("change").asString().equals("same"))
                        .toList())
                .targets();
    }

    private static Reply page(String content) {
        return Reply.html("<main><h1>Harbour</h1><p>" + Prose.of("top", 40) + content + "<p>" + Prose.of("end", 40));
    }
}
