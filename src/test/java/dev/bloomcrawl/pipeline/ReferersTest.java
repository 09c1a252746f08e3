package dev.bloomcrawl.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.pipeline.parse.ReferrerPolicy;
import dev.bloomcrawl.testing.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferersTest extends CrawlTestBase {
    private static final String SEED = "http://a.test/page?key=1";
    private static final String IMAGES = "<img src=/own.png><img src=//cdn.test/other.png>";

    @Test
    void whatAPageEmbedsIsToldItsUrlOrItsOriginInEveryRun() {
        site.on(
                        "/page?key=1",
                        Reply.html(
                                IMAGES
                                        + "<link rel=stylesheet href=/a.css><img src=/moved><img src=/away><a href=/page/next>x</a>"))
                .on("/a.css", Reply.bytes("text/css", "a{background:url(b.png)}".getBytes(UTF_8)))
                .on("/moved", Reply.redirect("/here.png"))
                .on("/away", Reply.redirect("http://cdn.test/hop"))
                .on("/hop", Reply.redirect("http://a.test/back.png"));

        crawl(SEED, "scope.assets=true", "limits.max_pages=1");
        resume("limits.max_pages=");

        assertThat(referers(
                        "/page?key=1",
                        "/page/next",
                        "/own.png",
                        "/other.png",
                        "/b.png",
                        "/here.png",
                        "/hop",
                        "/back.png"))
                .containsExactly(
                        "",
                        "",
                        SEED,
                        "http://a.test/",
                        "http://a.test/a.css",
                        SEED,
                        "http://a.test/",
                        "http://a.test/");
        recrawl(RecrawlFilter.all());
        assertThat(referers("/own.png")).containsExactly(SEED);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "same-origin             |                                            | http://a.test/page?key=1 | ''",
                "no-referrer, unknown    |                                            | ''                       | ''",
                "no-referrer             | <meta name=Referrer content=strict-origin> | http://a.test/           | http://a.test/",
                "unsafe-url              |                                            | http://a.test/page?key=1 | http://a.test/",
                "| <img src=//cdn.test/other.png referrerpolicy=no-referrer>          | http://a.test/page?key=1 | ''"
            })
    void aStricterPolicyIsObeyed(String header, String markup, String own, String other) {
        site.on("/page?key=1", Reply.html(markup + IMAGES).with("Referrer-Policy", header));

        crawl(SEED, "scope.assets=true");

        assertThat(referers("/own.png", "/other.png")).containsExactly(own, other);
    }

    @Test
    void theUsersOwnHeaderWins() {
        site.on("/page?key=1", Reply.html(IMAGES));

        crawl(SEED, "scope.assets=true", "fetch.headers.Referer=mine");

        assertThat(referers("/own.png")).containsExactly("mine");
    }

    @Test
    void nothingGoesFromHttpsToHttp() {
        WebUrl page = WebUrl.restore("https://a.test/page#/route");

        assertThat(ReferrerPolicy.DEFAULT.referer(page, WebUrl.restore("http://a.test/a.png")))
                .isNull();
        assertThat(ReferrerPolicy.DEFAULT.referer(page, WebUrl.restore("https://a.test/a.png")))
                .hasToString("https://a.test/page");
    }

    /** Returns the header of each target's latest request. */
    private List<String> referers(String... targets) {
        return Stream.of(targets)
                .map(site::requests)
                .map(all -> all.get(all.size() - 1).header("Referer"))
                .toList();
    }
}
