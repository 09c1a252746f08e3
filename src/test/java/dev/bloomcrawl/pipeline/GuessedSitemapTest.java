package dev.bloomcrawl.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When robots.txt names no sitemap. */
class GuessedSitemapTest extends CrawlTestBase {
    private static final String PATH = "/sitemap.xml";
    private static final Reply SITEMAP = Reply.text("<urlset><url><loc>http://a.test/listed</loc></url></urlset>");

    @Test
    void itIsReadOnceInEachPassAndTakesNoPageOfTheBudget() {
        site.on(PATH, SITEMAP).on("/", Reply.links("/a"));

        assertThat(crawl("limits.max_pages=2").lines()).hasSize(2);
        assertThat(resume("limits.max_pages=3").targets()).containsExactly("/", "/a", "/listed");
        assertThat(site.requests(PATH)).hasSize(1);
        assertThat(status.totals().get(Count.SITEMAPS)).isEqualTo(1);

        site.on(PATH, Reply.text("http://a.test/new"));
        assertThat(recrawl(RecrawlFilter.all(), "limits.max_pages=").targets()).contains("/new");
        assertThat(site.requests(PATH)).hasSize(2);
    }

    static Stream<Site.Handler> noSitemaps() {
        return Stream.of(
                Reply.status(404),
                Reply.status(403),
                Reply.status(500),
                Reply.status(503).with("Retry-After", 3600),
                Reply.links("/x"),
                Reply.text("").with("Content-Length", 100).thenHangUp(),
                Reply.redirect("/"),
                Reply.redirect("/home"),
                Reply.redirect("/broken"),
                Reply.redirect("/closed"),
                Reply.redirect("/excluded"),
                Reply.redirect("mailto:a@a.test"),
                Reply.redirect("http://dead.test/login?next=/sitemap.xml"));
    }

    @ParameterizedTest
    @MethodSource("noSitemaps")
    void anyOtherAnswerLeavesNoTrace(Site.Handler answer) {
        fake.name("dead.test");
        site.on(PATH, answer)
                .on("/robots.txt", Reply.text("User-agent: *\nDisallow: /closed"))
                .on("/home", Reply.links("/x"))
                .on("/broken", Reply.status(500));

        assertThat(crawl("scope.exclude=excluded").targets()).containsExactly("/");
        assertThat(site.asked())
                .containsOnlyOnce("/", PATH)
                .doesNotHaveDuplicates()
                .doesNotContain("/closed", "/excluded");
        Totals totals = status.totals();
        assertThat(Stream.of(Count.SITEMAPS, Count.SITEMAPS_REFUSED, Count.RETRIES, Count.ERRORS)
                        .map(totals::get))
                .containsOnly(0L);
        assertThat(Stream.of(SkipReason.values()).map(totals::skipped)).containsOnly(0L);
        assertThat(totals.queued()).isZero();
        assertThat(status.lastProblem()).isNull();
        assertThat(warnings.all()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/maps/all", "http://www.a.test/maps/all", "http://cdn.test/maps/all.xml"})
    void aRedirectToASitemapIsFollowed(String target) {
        site.on(PATH, Reply.redirect(target)).on("/maps/all", SITEMAP).on("/maps/all.xml", SITEMAP);

        assertThat(crawl().targets()).containsExactly("/", "/listed");
    }

    @Test
    void oneThatIsThereAndBrokenIsAGap() {
        site.on(PATH, Reply.text("<urlset><url><loc>http://a.test/listed</loc></url><url><<"));

        assertThat(crawl().targets()).containsExactly("/", "/listed");
        assertThat(status.unreadSitemaps().causes()).containsOnlyKeys("http://a.test/sitemap.xml");
    }

    @Test
    void oneThatRobotsTxtNamesThereIsNoGuess() {
        site.on("/robots.txt", Reply.text("Sitemap: http://a.test/sitemap.xml"));
        crawl();

        assertThat(status.totals().get(Count.SITEMAPS_REFUSED)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "Disallow: /site, threads=2",
        "Sitemap: http://a.test/other, threads=2",
        "Allow: /, politeness.sitemaps=false",
        "Allow: /, scope.exclude=xml",
        "Allow: /, limits.max_depth=0",
        "Allow: /, limits.max_pages=1"
    })
    void itIsNotAskedForIfItIsForbiddenOrOfNoUse(String rule, String setting) {
        site.on(PATH, SITEMAP).on("/robots.txt", Reply.text("User-agent: *\n" + rule));

        assertThat(crawl(setting).targets()).containsExactly("/");
        assertThat(site.requests(PATH)).isEmpty();
        assertThat(status.totals().queued()).isZero();
        assertThat(Stream.of(SkipReason.values()).map(status.totals()::skipped)).containsOnly(0L);
    }

    @Test
    void onlyASeedsOriginIsAsked() {
        site.on(PATH, Reply.status(404)).on("/", Reply.links("http://b.test/", "http://a.test:81/"));

        assertThat(crawl("scope.mode=any").lines()).hasSize(3);
        assertThat(site.requests(PATH)).extracting(Site.Request::host).containsExactly("a.test");
    }

    @Test
    void itsRefusalDoesNotEndASession() {
        site.on(PATH, Reply.html(403, "<p>No")).on("/", Reply.status(500), Reply.html("<p id=me>Ann"));
        firstRetryWait = Duration.ofMillis(300);

        assertThat(crawl("fetch.login={signed_in: p#me}", "fetch.headers.Cookie=id=1")
                        .fields("/", "status"))
                .isEqualTo("200");
        assertThat(site.requests(PATH)).hasSize(1);
    }

    @Test
    void aSignInIsNotConfirmedOnIt() {
        site.on(
                        "/login",
                        Reply.html(
                                "<form method=post action=/enter><input name=user><input name=pass type=password></form>"))
                .on("/enter", Reply.html("<p>Welcome"))
                .on("/", Reply.html("<p id=me>Ann"))
                .on("/other", Reply.html("<p id=me>Ann"))
                .on(PATH, Reply.status(404));
        String login = "fetch.login={url: 'http://a.test/login', fields: {user: ann, pass: x}, signed_in: p#me}";
        crawl("http://a.test/", "http://a.test/other", login, "limits.max_pages=2", "threads=1");
        assertThat(site.requests(PATH)).isEmpty();

        resume(login, "limits.max_pages=");

        assertThat(site.requests(PATH)).hasSize(1);
        assertThat(status.totals().queued()).isZero();
    }

    @Test
    void aPageMayStillLinkToIt() {
        site.on(PATH, Reply.status(404)).on("/", Reply.links(PATH));

        assertThat(crawl().fields(PATH, "status")).isEqualTo("404");
    }
}
