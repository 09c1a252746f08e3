package dev.bloomcrawl.fetch;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The network is fake: whatever the guard lets through is noted, and then led to the test's own server. */
class AddressGuardCrawlTest extends CrawlTestBase {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "10.0.0.1",
                "0x7f.2",
                "2130706434",
                "0177.0.0.2",
                "[::1]",
                "[::ffff:192.168.0.1]",
                "169.254.0.1",
                "[fe80::1]",
                "inner.test"
            })
    void noLinkRedirectOrSitemapLeadsToAPrivateAddress(String host) {
        fake.name("inner.test", "192.168.1.1", "fd00::1");
        site.on("/robots.txt", Reply.text("Sitemap: http://" + host + ":81/map"))
                .on("/", links("http://" + host + "/link", "/go"))
                .on("/go", redirect("https://" + host + "/hop"));
        assertThat(crawl("scope.mode=any").targets()).containsExactlyInAnyOrder("/", "/go");
        assertThat(fake.allowed).containsOnly("203.0.113.7");
        assertThat(status.parked().causes().values())
                .hasSize(3)
                .allMatch(cause -> cause.contains("scope.allow_private"));
    }

    @Test
    void robotsTxtCannotRedirectThere() {
        site.on("/robots.txt", redirect("http://10.0.0.1/robots.txt"));
        assertThat(crawl().lines()).isEmpty();
        assertThat(fake.allowed).containsOnly("203.0.113.7");
    }

    @Test
    void aNameThatTurnsPrivateIsCaughtAtItsNextConnection() {
        site.on("/", links("http://b.test/1")).answer("/1", request -> {
            fake.name("b.test", "127.0.0.2");
            return links("/2").with("Connection", "close");
        });
        assertThat(crawl("scope.mode=any").targets()).containsExactlyInAnyOrder("/", "/1");
        assertThat(fake.allowed).containsOnly("203.0.113.7");
    }

    @Test
    void aSeedsOwnHostMayBePrivateButNotLinkLocal() {
        fake.name("a.test", "10.0.0.1");
        assertThat(crawl("http://a.test/", "http://169.254.0.1/").urls()).containsExactly("http://a.test/");
        assertThat(fake.allowed).containsOnly("10.0.0.1");
        assertThat(resume("scope.allow_private=true").urls())
                .containsExactlyInAnyOrder("http://a.test/", "http://169.254.0.1/");
    }
}
