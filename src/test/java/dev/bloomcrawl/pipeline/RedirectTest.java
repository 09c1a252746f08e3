package dev.bloomcrawl.pipeline;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedirectTest extends CrawlTestBase {
    @ParameterizedTest
    @ValueSource(ints = {301, 302, 303, 307, 308})
    void aTargetHasItsOwnLineAtTheSameDepth(int code) {
        site.on("/", links("/old", "/old2"))
                .on("/old", Reply.status(code).with("Location", "new#x"))
                .on("/old2", redirect("/new"));
        Pages pages = crawl("politeness.per_host=1");
        assertThat(site.asked()).containsExactlyInAnyOrder("/", "/old", "/old2", "/new");
        assertThat(pages.fields("/old", "status", "location")).isEqualTo(code + " http://a.test/new");
        assertThat(pages.fields("/new", "depth", "referrer")).isEqualTo("1 http://a.test/old");
    }

    @Test
    void aChainThatComesBackGivesOneLineWithTheLastAnswer() {
        site.answer("/", request -> request.header("Cookie").isEmpty() ? redirect("/set") : links("/a?utm_source=x"))
                .on("/set", redirect("/").with("Set-Cookie", "s=1"))
                .on("/a?utm_source=x", redirect("/a"));
        Pages pages = crawl();
        assertThat(site.asked()).containsExactly("/", "/set", "/", "/a?utm_source=x", "/a");
        assertThat(pages.targets()).containsExactlyInAnyOrder("/", "/set", "/a");
        assertThat(pages.fields("/", "status", "referrer")).isEqualTo("200 -");
    }

    @Test
    void aChainThatComesBackByAnotherHostLosesNoLinkAndDoublesNoLine() {
        site.answer(
                        "/",
                        request -> request.header("Cookie").isEmpty()
                                ? redirect("http://sso.a.test/in")
                                : links("/inside"))
                .on("/in", redirect("http://a.test/").with("Set-Cookie", "s=1; Domain=a.test"));
        assertThat(crawl("scope.mode=domain").targets()).containsExactlyInAnyOrder("/", "/in", "/inside");
    }

    @Test
    void loopsAndEndlessChainsAreRecorded() {
        site.on("/", links("/a", "/0"))
                .on("/a", redirect("/b"))
                .on("/b", redirect("/a"))
                .answer(
                        "*",
                        request -> redirect(
                                "/" + (Integer.parseInt(request.target().substring(1)) + 1)));
        Pages pages = crawl();
        assertThat(pages.fields("/b", "error")).isEqualTo("redirect_loop");
        assertThat(pages.fields("/20", "error")).isEqualTo("redirect_loop");
        assertThat(pages.urls()).hasSize(24).doesNotHaveDuplicates();
        assertThat(site.asked()).hasSize(26);
    }

    @Test
    void eachHopPassesRobotsTxtAndAnUnusableLocationIsNamed() {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /no"))
                .on("/", links("/a", "/b"))
                .on("/a", redirect("/no"))
                .on("/b", redirect("ftp://a.test/"));
        Pages pages = crawl();
        assertThat(pages.targets())
                .containsExactlyInAnyOrderElementsOf(site.asked())
                .doesNotContain("/no");
        assertThat(pages.fields("/b", "status", "error")).isEqualTo("302 protocol");
    }

    @Test
    void aSeedIsFollowedToWwwButAnotherSiteIsReportedWithTheSetting() {
        site.on("/", redirect("http://www.a.test/1")).on("/1", redirect("http://docs.a.test/2"));
        assertThat(crawl().targets()).containsExactlyInAnyOrder("/", "/1");
        assertThat(warnings.text()).contains("http://docs.a.test/2", "scope.mode=domain");
        assertThat(resume("scope.mode=domain").targets()).containsExactlyInAnyOrder("/", "/1", "/2");
    }

    @Test
    void thePageLimitHoldsInsideAChain() {
        site.on("/", redirect("/1")).on("/1", redirect("/2")).on("/2", redirect("/3"));
        assertThat(crawl("limits.max_pages=2").targets())
                .isEqualTo(site.asked())
                .containsExactly("/", "/1");
        assertThat(resume("limits.max_pages=9").targets())
                .isEqualTo(site.asked())
                .hasSize(4);
    }
}
