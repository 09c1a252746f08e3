package dev.bloomcrawl.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Proxies;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Archive;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.SocksProxy;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SocksTest extends CrawlTestBase {
    private SocksProxy proxy;
    private FakeNetwork names;

    @BeforeEach
    void leadEverythingToTheProxy() throws IOException {
        proxy = new SocksProxy(site.address());
        names = new FakeNetwork(proxy.address()).name("proxy.test", "10.0.0.2");
        network = names;
    }

    @AfterEach
    void closeProxy() throws IOException {
        proxy.close();
    }

    @ParameterizedTest
    @CsvSource({
        "socks5h, http://a.test/, name a.test:80",
        "socks5h, http://only-there.test:81/, name only-there.test:81",
        "SOCKS5, http://a.test/, address 203.0.113.7:80",
        "socks5h, http://203.0.113.9/, address 203.0.113.9:80",
        "socks5, http://[2001:db8::1]/, address 2001:db8:0:0:0:0:0:1:80"
    })
    void theSchemeSaysWhoResolvesAName(String scheme, String seed, String asked) {
        names.name("only-there.test");
        site.on("/", Reply.links("/a"));

        assertThat(crawl(seed, "fetch.proxy=" + scheme + "://proxy.test").targets())
                .containsExactly("/", "/a");
        assertThat(proxy.asked).containsOnly(asked);
        assertThat(names.allowed).containsOnly("10.0.0.2");
    }

    @ParameterizedTest
    @CsvSource({"socks5://p.test, 1080", "socks5h://p.test:80/, 80", "socks5://ann:1@[::1], 1080", "p.test:3128, 3128"})
    void thePortIsTheUsualOneUnlessItIsGiven(String setting, int port) {
        Proxies proxies = new Configuration(variables)
                .set("fetch.proxy=" + setting)
                .settings()
                .fetch()
                .proxies();

        assertThat(proxies.configured().address().getPort()).isEqualTo(port);
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks5", "socks5h"})
    void theGuardHoldsAndThePasswordReachesOnlyTheProxy(String scheme) throws IOException {
        variables.put("ALL_PROXY", scheme + "://ann:hunter%402@proxy.test:9050");
        proxy.login = "ann:hunter@2";
        names.name("inside.test", "10.0.0.1");
        site.on("/", Reply.links("http://inside.test/", "http://10.0.0.3/"));

        assertThat(crawl("scope.mode=any", "output.warc=true").urls()).containsExactly("http://a.test/");
        assertThat(status.parked().causes()).containsOnlyKeys("http://inside.test", "http://10.0.0.3");
        assertThat(proxy.asked).noneMatch(target -> target.contains("inside") || target.contains("10.0.0"));
        assertThat(site.requests()).noneMatch(request -> request.headers().containsKey("Proxy-Authorization"));
        assertThat(Files.readString(dir.resolve("crawl.yml")) + warnings.text() + Archive.in(dir))
                .doesNotContain("hunter");
    }

    @ParameterizedTest
    @CsvSource({
        "'', 0, user and password",
        "ann:hunter3@, 0, user and password",
        "ann:hunter2@, 2, its rules",
        "ann:hunter2@, 5, was refused"
    })
    void aRefusalIsNamedAndTheProxyIsNotGoneAround(String login, int reply, String words) {
        proxy.login = "ann:hunter2";
        proxy.reply = reply;

        assertThat(crawl("fetch.proxy=socks5h://" + login + "proxy.test").lines())
                .isEmpty();
        assertThat(status.parked().causes().get("http://a.test"))
                .contains("fetch.proxy", words)
                .doesNotContain("hunter");
        assertThat(names.allowed).containsOnly("10.0.0.2");
    }

    @Test
    void aProxyThatNeverAnswersTimesOut() {
        network = fake;

        crawl("fetch.proxy=socks5h://proxy.test", "fetch.timeout=200ms", "fetch.retries=0");

        assertThat(status.parked().causes().get("http://a.test")).contains("timeout");
    }
}
