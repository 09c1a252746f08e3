package dev.bloomcrawl.feature.login;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.UrlExplanation;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.testing.Archive;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoginTest extends CrawlTestBase {
    private static final String SECRET = "hunter2";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "basic: \"ann:${S}\" | Authorization | Basic YW5uOmh1bnRlcjI=",
                "basic: {username: ann, password: hunter2} | Authorization | Basic YW5uOmh1bnRlcjI=",
                "bearer: \"${S}\" | Authorization | Bearer hunter2",
                "headers: {X-Club: hunter2} | X-Club | hunter2"
            })
    void credentialsGoToTheirOriginAndIntoNoFile(String login, String header, String value) throws IOException {
        variables.put("S", SECRET);
        site.on("/", links("/host", "/port", "/own").with("Set-Cookie", "s=" + SECRET))
                .on("/host", redirect("http://b.test/other"))
                .on("/port", redirect("http://a.test:81/other"));
        crawl("fetch.auth=[{origin: \"http://a.test\", " + login + "}]", "scope.mode=any", "output.warc=true");

        assertThat(site.requests("/other")).hasSize(2);
        assertThat(site.requests())
                .allSatisfy(request -> assertThat(request.header(header))
                        .isEqualTo(request.host().equals("a.test") ? value : ""));
        assertThat(written() + Archive.in(dir)).doesNotContain(SECRET, "YW5uOmh1bnRlcjI");
        variables.clear();
        assertThatThrownBy(this::resume).isInstanceOf(ConfigException.class).hasMessageContaining("fetch.auth");
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), variables)) {
            assertThat(UrlExplanation.of(records, "http://a.test/own").get(0)).startsWith("fetched");
        }
    }

    @Test
    void aCookiesFileIsSentWhereItBelongsUntilTheSiteReplacesIt() throws IOException {
        Path file = Files.writeString(
                temp.resolve("cookies.txt"),
                String.join(
                        "\r\n",
                        "\ufeff# Netscape HTTP Cookie File",
                        "",
                        "#HttpOnly_a.test\tFALSE\t/\tFALSE\t0\ts\thunter2",
                        ".a.test\tTRUE\t/\tFALSE\t1\texpired\tx",
                        "a.test\tFALSE\t/\tTRUE\t0\tsecure\tx",
                        ""));
        site.on("/", links("/1", "http://b.test/2").with("Set-Cookie", "s=new"));
        crawl("fetch.cookies_file=" + file, "scope.mode=any");
        assertThat(Stream.of("/", "/1", "/2")
                        .map(target -> site.requests(target).get(0).header("Cookie")))
                .containsExactly("s=hunter2", "s=new", "");
        assertThat(written()).doesNotContain(SECRET);

        Files.writeString(file, "s=hunter2");
        assertThatThrownBy(this::resume).hasMessageContaining("cookies.txt:1").hasMessageNotContaining(SECRET);
    }

    @Test
    void aProxyGetsEveryRequestAndTheGuardStillHolds() throws IOException {
        fake.name("inside.test", "10.0.0.1").name("proxy.test", "10.0.0.2");
        site.on("http://a.test/robots.txt", Reply.status(404)).on("http://a.test/", links("/1", "http://inside.test/"));
        Pages pages = crawl("fetch.proxy=http://ann:hunter2@proxy.test:3128", "scope.mode=any", "output.warc=true");

        assertThat(pages.urls()).containsExactlyInAnyOrder("http://a.test/", "http://a.test/1");
        assertThat(site.requests())
                .allMatch(request -> request.target().startsWith("http://a.test/")
                        && request.header("Proxy-Authorization").equals("Basic YW5uOmh1bnRlcjI="));
        assertThat(fake.allowed).containsOnly("10.0.0.2");
        assertThat(status.parked().causes()).containsOnlyKeys("http://inside.test");
        assertThat(written() + Archive.in(dir)).doesNotContain(SECRET, "YW5uOmh1bnRlcjI");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fetch.auth=[{bearer: hunter2}]",
                "fetch.auth=[{origin: a.test/path, bearer: hunter2}]",
                "fetch.auth=[{origin: a.test, basic: hunter2}]",
                "fetch.auth=[{origin: a.test, bearer:hunter2}]",
                "fetch.auth=[{origin: a.test, bearer: \"hunter2}]",
                "fetch.proxy=socks4://ann:hunter2@p.test"
            })
    void aMistakeIsRefusedWithoutQuotingTheSecret(String setting) {
        assertThatThrownBy(() -> crawl(setting))
                .isInstanceOf(ConfigException.class)
                .hasMessageNotContaining(SECRET);
    }

    private String written() throws IOException {
        return Files.readString(dir.resolve("crawl.yml"))
                + Files.readString(dir.resolve("pages.jsonl"))
                + warnings.text();
    }
}
