package dev.bloomcrawl.pipeline;

import static dev.bloomcrawl.testing.Reply.links;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.job.engine.Stepper;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.time.Instant;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a crawl lacks is counted, explained, and can be had later. */
class GapsTest extends CrawlTestBase {
    private static final RecrawlFilter FAILED =
            new RecrawlFilter(Pattern.compile(""), Instant.MAX, true, RecrawlFilter.Mode.FULL);

    @ParameterizedTest
    @ValueSource(strings = {"502", "loop", "redirect", "challenge"})
    void aSitemapThatFailedIsExplainedAndReadInTheNextPass(String fault) throws IOException {
        site.on("/robots.txt", Reply.text("Sitemap: /map"))
                .on("/moved", Reply.status(502))
                .on(
                        "/map",
                        switch (fault) {
                            case "502" -> Reply.status(502);
                            case "loop" -> Reply.redirect("/map");
                            case "redirect" -> Reply.redirect("/moved");
                            default -> Reply.html("wait").with("cf-mitigated", "challenge");
                        });
        crawl();
        assertThat(status.unreadSitemaps().causes()).containsKey("http://a.test/map");
        assertThat(why("/map")).startsWith("failed: this sitemap").contains("recrawl");
        site.on("/map", Reply.text("http://a.test/listed")).on("/moved", Reply.text("http://a.test/listed"));
        assertThat(recrawl(FAILED).targets()).containsExactly("/listed");
        assertThat(status.unreadSitemaps().count()).isZero();
        assertThat(why("/map")).startsWith("fetched");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<urlset><url><loc>%s</loc></url></urlset>",
                "%s",
                "<rss><channel><item><link>%s</link></item></channel></rss>",
                "<feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='%s'/></entry></feed>"
            })
    void aListedUrlMayHoldWhatALinkMay(String sitemap) {
        site.on("/robots.txt", Reply.text("Sitemap: /my map|1"))
                .on("/", links())
                .on("*", Reply.text(sitemap.formatted("http://a.test/a b|c?d=e f|g")));
        assertThat(crawl().targets()).anyMatch(target -> target.startsWith("/a%20b%7Cc?d=e%20f"));
    }

    @Test
    void aSitemapMayHoldAnyNumberOfEscapes() {
        String entry = "<url><loc>http://b.test/?" + "a=1&amp;".repeat(50) + "</loc></url>";
        site.on("/robots.txt", Reply.text("Sitemap: /map"))
                .on(
                        "/map",
                        Reply.text(
                                "<urlset>" + entry.repeat(2100) + "<url><loc>http://a.test/last</loc></url></urlset>"));
        assertThat(crawl().targets()).contains("/last");
    }

    @Test
    void failuresThatAPassLeavesOutAreStillCounted() {
        site.on("/", links("/bad", "/good")).on("/bad", Reply.status(500));
        crawl("fetch.retries=0");
        recrawl(new RecrawlFilter(Pattern.compile("good"), Instant.MAX, false, RecrawlFilter.Mode.FULL));
        assertThat(status.totals().failed()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "403 | cf-mitigated | challenge | x | true",
                "202 | x-amzn-waf-action | challenge | x | true",
                "429 | x-vercel-mitigated | challenge | x | true",
                "403 | Server | x | <script src=//ct.captcha-delivery.com/c.js></script> | true",
                "503 | Server | x | <script>window._cf_chl_opt={}</script> | true",
                "200 | Server | x | <p>Look for window._cf_chl_opt in the page | false",
                "403 | Server | cloudflare | Forbidden | false"
            })
    void aChallengeIsMarkedAndNeitherRetriedNorTakenForContent(
            int code, String header, String value, String body, boolean challenge) {
        site.on("/", links("/a"))
                .on("/a", Reply.html(code, body + "<a href=/past>").with(header, value));
        Pages pages = crawl("output.text=true");
        assertThat(pages.fields("/a", "challenge", "attempts")).isEqualTo(challenge ? "true 1" : "- 1");
        assertThat(status.totals().get(Count.CHALLENGES)).isEqualTo(challenge ? 1 : 0);
        if (challenge) {
            assertThat(pages.fields("/a", "text")).isEqualTo("-");
            assertThat(site.asked()).doesNotContain("/past");
            assertThat(recrawl(FAILED).targets()).containsExactly("/a");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void aProxyThatRefusesUsParksTheHostAndGivesNoLine(String scheme) {
        site.on("*", Reply.status(407));
        assertThat(crawl(scheme + "://a.test/", "fetch.proxy=http://proxy.test:3128", "politeness.robots=false")
                        .lines())
                .isEmpty();
        assertThat(status.parked().causes().get(scheme + "://a.test")).contains("proxy", "407");
    }

    @Test
    void aProxysOwnErrorPageIsNotTheSitesAnswer() {
        site.on("*", Reply.status(404).with("Proxy-Status", "gate; error=dns_error"));
        assertThat(crawl("fetch.proxy=http://proxy.test:3128", "politeness.robots=false")
                        .fields("/", "status", "error"))
                .isEqualTo("- connect");
    }

    @Test
    void aLongCrawlDelayIsNamedAtTheStart() throws IOException {
        site.on("/robots.txt", Reply.text("User-agent: *\nCrawl-delay: 600"));
        try (Crawl crawl = create()) {
            Stepper stepper = new Stepper(1, 0);
            stepper.begin(crawl);
            stepper.settle();
            assertThat(crawl.status().slowed().causes()).containsKey("http://a.test");
        }
        assertThat(warnings.text()).contains("Crawl-delay of 600 s", "144 pages a day");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/(\\w|-)+\\.pdf$", "/(.*a){12}x"})
    void aPatternThatCannotDecideCostsOneUrlUntilItIsMended(String pattern) throws IOException {
        String target = "/" + "a".repeat(20_000);
        site.on("/", links(target, "/ok"));
        assertThat(crawl("scope.traps=false", "scope.exclude=['" + pattern + "']")
                        .targets())
                .containsExactly("/", "/ok");
        assertThat(warnings.text()).contains(pattern);
        assertThat(why(target)).contains("kept out", pattern);
        assertThat(resume("scope.exclude=[]").targets()).contains(target);
    }

    @Test
    void aSelectorsPatternThatRunsAwayCostsOnePage() {
        site.on("/", links("/long", "/ok")).on("/long", Reply.html("<p>" + "a".repeat(5000)));
        Pages pages = crawl("output.content='p:matches((.*a){12}x)'", "output.text=true");
        assertThat(pages.fields("/long", "error", "error_detail"))
                .startsWith("decode")
                .contains("(.*a){12}x");
        assertThat(pages.fields("/ok", "error")).isEqualTo("-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://b.test/b", "scope.mode=any"})
    void anOutwardLinkIsReadOnceItIsInScope(String widening) {
        site.on("/", links("http://b.test/b")).on("/b", links("/inner"));
        crawl("scope.check_external=true", "limits.max_depth=" + (widening.startsWith("http") ? 1 : 2));
        assertThat(resume(widening).targets()).containsExactly("/", "/b", "/inner");
    }

    @Test
    void aWiderPredicateReleasesWhatTheLastOneRefused() {
        site.on("/", links("/a", "/b"));
        hooks = new Hooks(null, link -> link.url().endsWith("a"));
        assertThat(crawl().targets()).containsExactly("/", "/a");
        hooks = new Hooks(null, link -> true);
        assertThat(resume().targets()).containsExactly("/", "/a", "/b");
    }
}
