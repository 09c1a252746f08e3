package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.Scope;
import dev.bloomcrawl.feature.render.RenderTest;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Archive;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** A secret goes only to the origin that it is for, and into no archive. */
class SecretsTest extends CrawlTestBase {
    private static final String TOKEN = "k7Hq2Zr9Lw4X";
    private static final String BEARER = "fetch.auth=[{origin: \"http://a.test\", bearer: " + TOKEN + "}]";
    private static final String WARC = "output.warc=true";

    @Test
    void aSecretHeaderGoesOnlyToTheSeedsOriginAlsoAfterAResume() {
        site.on("/", Reply.links("http://a.test:81/port", "http://www.a.test/www"));
        crawl("fetch.headers.X-Api-Key=" + TOKEN, "fetch.headers.Accept-Language=cy", "limits.max_pages=1");
        resume("fetch.headers.X-Api-Key=" + TOKEN, "limits.max_pages=9");
        assertThat(sent("/www", "X-Api-Key")).isEqualTo(TOKEN);
        assertThat(sent("/port", "X-Api-Key")).isEmpty();
        assertThat(sent("/port", "Accept-Language")).isEqualTo("cy");
    }

    @ParameterizedTest
    @CsvSource({
        "http://a.test/, https://www.a.test/x, true",
        "https://a.test/, http://a.test/, false",
        "http://a.test:81/, http://a.test/, false",
        "https://www.a.test:81/, https://a.test:81/, true"
    })
    void aSeedsOriginMayGainTlsButNeverLoseIt(String seed, String url, boolean same) {
        Set<String> roots = new HashSet<>();
        Scope scope = new Scope(new Configuration(Map.of()).settings().scope(), roots::contains);
        roots.addAll(scope.rootsOf(WebUrl.restore(seed)));
        assertThat(scope.isSeedOrigin(WebUrl.restore(url))).isEqualTo(same);
    }

    @Test
    void ofABrowsersCookiesOnlyThoseOfTheSeedsDomainAreSentAndOddLinesAreLeft() throws IOException {
        Path file = Files.writeString(temp.resolve("cookies.txt"), """
    ::1\tFALSE\t/\tFALSE\t0\tn\t1
    what is this?
    .example.org\tTRUE\t/\tFALSE\t0\tmy name\t1
    b.test\tFALSE\t/\tFALSE\t0\tmail\t2
    """);
        site.on("/", Reply.links("http://b.test/inbox", "http://api.example.org/api"));
        crawl("http://app.example.org/", "fetch.cookies_file=" + file, "scope.mode=any");
        assertThat(sent("/api", "Cookie")).isEqualTo("my name=1");
        assertThat(sent("/inbox", "Cookie")).isEmpty();
        assertThat(warnings.text()).contains("lines passed over").doesNotContain("what is this");
    }

    @ParameterizedTest
    @CsvSource({"localhost, s=1", "a.test, ''"})
    void aSecureCookieGoesInClearOnlyToLocalhost(String host, String cookie) {
        site.on("/", Reply.links("/1").with("Set-Cookie", "s=1; Secure"));
        crawl("http://" + host + "/");
        assertThat(sent("/1", "Cookie")).isEqualTo(cookie);
    }

    @Test
    void anEchoedTokenIsMaskedAnywhereInALargeCompressedBodyAndInHeaders() throws IOException {
        String page = (TOKEN + " and some words. ").repeat(9000);
        site.on(
                "/",
                Reply.bytes("text/html", Reply.gzip(page.getBytes(UTF_8)))
                        .with("Content-Encoding", "gzip")
                        .with("X-Echo", TOKEN));
        crawl(BEARER, WARC);
        Archive.Item response = Archive.in(dir).response("http://a.test/");
        assertThat(response.block())
                .doesNotContain(TOKEN, "\nContent-Encoding")
                .contains("\nContent-Length: " + page.length(), "X-Crawler-Masked");
        assertThat(response.body()).isEqualTo(page.replace(TOKEN, "x".repeat(TOKEN.length())));
    }

    @Test
    void whatIsNoSecretIsArchivedAsItCame() throws IOException {
        String data =
                "{\"nextPageToken\": \"CAoQAA123456\", \"password\": \"Passwort\", \"id\": \"5f3a9c1b2d4e5f3a\", \"tag\": \"summer-sale-2024\"}";
        String page =
                "<a href=/data></a><a href=/team/7c1b2d4e5f3a9></a><pre>{\"access_token\": \"2YotnFZFEjr1zCsic\"}</pre> The admin writes.";
        site.on("/", Reply.html(page).with("Set-Cookie", "team=7c1b2d4e5f3a9"))
                .on("/data", json(data).with("Set-Cookie", "last=summer-sale-2024"));
        crawl("fetch.auth=[{origin: \"http://a.test\", basic: \"ann:admin\"}]", WARC);
        Archive archive = Archive.in(dir);
        assertThat(archive.response("http://a.test/").body()).isEqualTo(page);
        assertThat(archive.response("http://a.test/data").body()).isEqualTo(data);
        assertThat(archive.urls("response")).contains("http://a.test/team/7c1b2d4e5f3a9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"r8Vn3Kd5Qs1Z", "{\"value\": \"r8Vn3Kd5Qs1Z\"}"})
    void aTokenWithNoTellingNameIsKnownByWhereItComesFrom(String answer) throws IOException {
        site.on("/api/token", json(answer));
        crawl("http://a.test/api/token", BEARER, WARC);
        assertThat(Archive.in(dir).response("http://a.test/api/token").body())
                .hasSameSizeAs(answer)
                .doesNotContain("r8Vn3Kd5Qs1Z");
    }

    @Test
    void aSessionInAReferenceThatIsNotCrawledIsMasked() throws IOException {
        site.on(
                "/",
                Reply.html("<a href='/ucp?mode=logout&amp;s=r8Vn3Kd5Qs1Z'></a><img src=/me.png?s=r8Vn3Kd5Qs1Z>")
                        .with("Set-Cookie", "s=r8Vn3Kd5Qs1Z"));
        crawl(BEARER, WARC);
        assertThat(Archive.in(dir).toString()).contains("mode=logout").doesNotContain("r8Vn3Kd5Qs1Z");
    }

    @Test
    void theTokensOfLinksThatActAreInNoOutput() throws IOException {
        site.on(
                "/",
                Reply.html("<main><h1>Recent changes</h1><p>" + Prose.of(1, 40)
                        + " <a href='/w?action=rollback&amp;token=9bc89045c048e5d3%2B%5C'>Undo</a> <a href='/in.php?action=logout&#038;_wpnonce=2152511027'>Leave</a>"
                        + " <a href='/list?page_token=c2Vjb25kUGFnZQ'>Next</a></main>"));

        crawl(
                BEARER,
                WARC,
                "output.markdown=true",
                "output.links=true",
                "output.audit=true",
                "output.extract.leave=a:contains(Leave)::attr(href)");

        assertThat(List.of(
                        Archive.in(dir).toString(),
                        Files.readString(dir.resolve("pages.jsonl")),
                        Files.readString(dir.resolve("markdown/a.test/index.md"))))
                .allSatisfy(output -> assertThat(output)
                        .contains("action=rollback", "page_token=c2Vjb25kUGFnZQ")
                        .doesNotContain("9bc89045c048e5d3", "2152511027"));
    }

    @Test
    void aCrawlThatDoesNotSignInArchivesEveryByte() throws IOException {
        String data = "{\"access_token\": \"" + TOKEN + "\"}";
        site.on("/", json(data));
        crawl(WARC);
        assertThat(Archive.in(dir).response("http://a.test/").body()).isEqualTo(data);
    }

    @Test
    void aScriptThatGetsAPlaceholderMakesTheRequestsThatWereArchived() throws IOException {
        Browsers.assumeOne();
        String access = "a2Wm/7Jc+4Tp9Y==";
        String jwt = "eyJhbGciOiJIUzI1NiJ9.eyJleHAiOjF9.";
        site.on("/", RenderTest.app("""
    fetch('/token?c=' + document.cookie.split('=')[1]).then(r => r.json()).then(async ({access_token}) => {
      await fetch('/post', {method: 'POST', body: new URLSearchParams({t: access_token})});
      await fetch('/get?t=' + encodeURIComponent(access_token));
    })""").with("Set-Cookie", "s=r8Vn3Kd5Qs1Z"))
                .on(
                        "*",
                        json("{\"access_token\":\"" + access.replace("/", "\\/") + "\",\"id\":\"" + jwt
                                + "h6Xb1Gf8Rz3U\"}"));
        crawl(BEARER, WARC, "render.mode=auto");

        Archive archive = Archive.in(dir);
        assertThat(site.requests("/post").get(0).body()).contains("4Tp9Y");
        assertThat(archive.toString())
                .doesNotContain("4Tp9Y", "r8Vn3Kd5Qs1Z", "h6Xb1Gf8Rz3U")
                .contains(jwt);
        String placeholder = JsonMapper.shared()
                .readTree(archive.response("http://a.test/post").body())
                .get("access_token")
                .asString();
        assertThat(archive.urls("response")).contains("http://a.test/get?t=" + placeholder);
        assertThat(archive.items())
                .anySatisfy(item -> assertThat(item.block())
                        .startsWith("POST")
                        .contains("Content-Length: " + (2 + placeholder.length()))
                        .endsWith("\r\n\r\nt=" + placeholder));
    }

    @Test
    void aForeignFrameGetsNoCredentialsHoweverItHidesAndEachRequestSaysWhereItIsFrom() {
        Browsers.assumeOne();
        String quiet = "<meta name=referrer content=no-referrer>";
        site.on("/", Reply.html(quiet + """
    <iframe src=http://b.test/frame></iframe><iframe srcdoc="<script src=/ours-nested.js></script>"></iframe>
    <script src=/ours.js></script><script src=http://a.test:81/port.js></script>""").with("Set-Cookie", "s=1")).on("/frame", Reply.html(quiet + """
    <script src=http://a.test/theirs.js></script><iframe src=http://a.test/framed></iframe>
    <iframe srcdoc="<script src=http://a.test/nested.js></script>"></iframe>"""));
        crawl(BEARER, "render.mode=always", "limits.max_pages=1");

        for (String target : List.of("/ours.js", "/ours-nested.js")) {
            assertThat(site.requests(target).get(0).headers())
                    .containsKeys("Authorization", "Cookie")
                    .containsEntry("Sec-Fetch-Site", "same-origin");
        }
        for (String target : List.of("/theirs.js", "/framed", "/nested.js")) {
            assertThat(site.requests(target).get(0).headers())
                    .doesNotContainKeys("Authorization", "Cookie")
                    .containsEntry("Sec-Fetch-Site", "cross-site");
        }
        assertThat(sent("/port.js", "Sec-Fetch-Site")).isEqualTo("same-site");
    }

    private static Reply json(String text) {
        return Reply.bytes("application/json", text.getBytes(UTF_8));
    }

    private String sent(String target, String header) {
        return site.requests(target).get(0).header(header);
    }
}
