package dev.bloomcrawl.core.scope;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A link that chooses a language, a currency or a view changes no other page, and no account. */
class SwitchesTest extends CrawlTestBase {
    @ParameterizedTest
    @CsvSource({
        "/?lang=de, lang=de",
        "/?look=wide, prefs=7",
        "/de/, site_language=de_DE",
        "/item?id=1&currency=EUR, c=eur",
        "/set-language/2, l=de"
    })
    void itsCookieIsNotKept(String target, String cookie) {
        site.on("/", Reply.links(target).with("Set-Cookie", "session=1"))
                .on(target, Reply.links("/later").with("Set-Cookie", cookie + "; Path=/"));

        crawl();

        assertThat(site.requests("/later").get(0).header("Cookie")).isEqualTo("session=1");
    }

    @Test
    void itIsNotSentTheSessionInWhichTheServerWouldSaveIt() {
        site.on("/", Reply.links("/?currency=EUR", "/?page=2", "/?id=7").with("Set-Cookie", "session=1"));

        crawl();

        assertThat(Stream.of("/?currency=EUR", "/?page=2", "/?id=7")
                        .map(target -> site.requests(target).get(0).header("Cookie")))
                .containsExactly("", "session=1", "session=1");
    }

    @Test
    void aSignedInCrawlLeavesItAloneAndStillReadsPagesByTheirQueries() {
        site.on(
                "/",
                Reply.links(
                        "/?style=split",
                        "/?per_page=50",
                        "/?compact=1",
                        "/switch-theme/dark",
                        "/?page=2",
                        "/?title=Tides",
                        "/?post_id=1",
                        "/?folder=reports",
                        "/docs?lang=en"));
        variables.put("TOKEN", "Bearer long-secret-7");

        Pages pages = crawl("fetch.headers={Authorization: '${TOKEN}'}");

        assertThat(pages.targets())
                .containsExactlyInAnyOrder(
                        "/", "/?page=2", "/?title=Tides", "/?post_id=1", "/?folder=reports", "/docs?lang=en");
        assertThat(why("/?style=split")).startsWith("kept out").contains("switch", "scope.unsafe_links");
        assertThat(resume("scope.unsafe_links=true").lines()).hasSize(10);
    }
}
