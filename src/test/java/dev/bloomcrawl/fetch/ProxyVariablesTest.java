package dev.bloomcrawl.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Proxies;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Archive;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Without {@code fetch.proxy}, the environment names the proxy. */
class ProxyVariablesTest extends CrawlTestBase {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "HTTPS_PROXY=p:1 | https://a.test/ | HTTPS_PROXY",
                "HTTPS_PROXY=p:1 | http://a.test/ |",
                "HTTPS_PROXY=p:1 https_proxy=q:1 ALL_PROXY=r:1 | https://a.test/ | https_proxy",
                "https_proxy= ALL_PROXY=r:1 | https://a.test/ | ALL_PROXY",
                "HTTP_PROXY=p:1 | http://a.test/ |",
                "http_proxy=p:1 | http://localhost:81/ |",
                "http_proxy=p:1 | http://127.1.2.3/ |",
                "http_proxy=p:1 | http://[::1]/ |",
                "http_proxy=p:1 | http://127.a.test/ | http_proxy",
                "http_proxy=p:1 NO_PROXY=* | http://a.test/ |",
                "http_proxy=p:1 NO_PROXY=b.test,.A.test | http://www.a.test:81/ |",
                "http_proxy=p:1 NO_PROXY=a.test, | http://data.test/ | http_proxy",
                "http_proxy=p:1 no_proxy=b.test NO_PROXY=a.test | http://a.test/ | http_proxy",
                "http_proxy=p:1 NO_PROXY=10.8.0.0/13 | http://10.15.0.1/ |",
                "http_proxy=p:1 NO_PROXY=10.8.0.0/13,0.1,10.16.0.1/99,::/0 | http://10.16.0.1/ | http_proxy",
                "http_proxy=p:1 NO_PROXY=fd00::/8 | http://[fd12::1]/ |"
            })
    void theVariablesAreReadAsCurlReadsThem(String environment, String url, String source) {
        Stream.of(environment.split(" "))
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> variables.put(pair[0], pair[1]));
        Proxies.Choice proxy =
                new Configuration(variables).settings().fetch().proxies().of(WebUrl.restore(url));
        assertThat(proxy == null ? null : proxy.source()).isEqualTo(source);
    }

    @Test
    void theGuardHoldsWithAndWithoutTheProxyAndItsPasswordIsWrittenNowhere() throws IOException {
        variables.put("http_proxy", "http://ann:hunter2@proxy.test:3128");
        variables.put("NO_PROXY", "direct.test");
        fake.name("inside.test", "10.0.0.1")
                .name("inside.direct.test", "10.0.0.1")
                .name("proxy.test", "10.0.0.2");
        site.on(
                "http://a.test/",
                Reply.links("http://inside.test/", "http://inside.direct.test/", "http://direct.test/1")
                        .with("X-Echo", "Basic YW5uOmh1bnRlcjI="));
        assertThat(crawl("scope.mode=any", "output.warc=true").urls())
                .containsExactlyInAnyOrder("http://a.test/", "http://direct.test/1");

        assertThat(site.requests("http://a.test/").get(0).headers()).containsKey("Proxy-Authorization");
        assertThat(site.requests("/1").get(0).headers()).doesNotContainKey("Proxy-Authorization");
        assertThat(status.parked().causes()).containsOnlyKeys("http://inside.test", "http://inside.direct.test");
        assertThat(Files.readString(dir.resolve("crawl.yml")) + warnings.text() + Archive.in(dir))
                .doesNotContain("hunter2", "YW5uOmh1bnRlcjI");
    }

    @Test
    void aTunnelIsAskedForAndARefusalNamesTheVariable() {
        variables.put("HTTPS_PROXY", "ann:hunter2@proxy.test:3128");
        site.on("a.test:443", Reply.status(407));
        crawl("https://a.test/");
        assertThat(site.asked()).containsOnly("a.test:443");
        assertThat(status.parked().causes().toString()).contains("HTTPS_PROXY").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"socks4://ann:hunter2@proxy.test", "http://ann:1/hunter2@proxy.test"})
    void aProxyThatCannotBeUsedIsNotGoneAround(String value) {
        variables.put("ALL_PROXY", value);
        crawl();
        assertThat(site.connections()).isZero();
        assertThat(status.parked().causes().toString()).contains("ALL_PROXY").doesNotContain("hunter2");
    }

    @Test
    void theSettingBeatsTheVariables() {
        variables.putAll(Map.of("http_proxy", "other.test:1", "NO_PROXY", "*"));
        fake.name("proxy.test", "10.0.0.2");
        crawl("fetch.proxy=proxy.test:3128");
        assertThat(fake.allowed).containsOnly("10.0.0.2");
    }
}
