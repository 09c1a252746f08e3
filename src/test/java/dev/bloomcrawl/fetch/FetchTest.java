package dev.bloomcrawl.fetch;

import static dev.bloomcrawl.testing.Reply.gzip;
import static dev.bloomcrawl.testing.Reply.links;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.bloomcrawl.fetch.Network.Dialer;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FetchTest extends CrawlTestBase {
    private static final byte[] PAGE = ("<title>t</title><a href=/p>x</a>" + " ".repeat(200)).getBytes(UTF_8);
    private static final byte[] PAGE_IN_BROTLI = HexFormat.of()
            .parseHex("1be700c08c935cfd6d3442a5f70b8f0f9c04a1c3830d38704a2c8a70713d42cd7060562813e69b8d7b7e80");

    static Stream<Arguments> encodings() {
        byte[] gzip = gzip(PAGE);
        return Stream.of(
                Arguments.of("gzip", gzip),
                Arguments.of("X-GZIP", gzip),
                Arguments.of("gzip", Arrays.copyOf(gzip, gzip.length + 3)),
                Arguments.of("gzip", Arrays.copyOf(gzip, gzip.length - 8)),
                Arguments.of("gzip", PAGE),
                Arguments.of("gzip", deflate(false)),
                Arguments.of("deflate", deflate(false)),
                Arguments.of("deflate", deflate(true)),
                Arguments.of("deflate", gzip),
                Arguments.of("deflate", PAGE),
                Arguments.of("br", PAGE_IN_BROTLI),
                Arguments.of("br", PAGE),
                Arguments.of("zstd", Zstd.compress(PAGE)),
                Arguments.of("zstd", PAGE),
                Arguments.of("br, identity,gzip", gzip(PAGE_IN_BROTLI)),
                Arguments.of("gzip, gzip", gzip),
                Arguments.of("", PAGE),
                Arguments.of("utf-8", PAGE));
    }

    @ParameterizedTest
    @MethodSource("encodings")
    void contentEncodingsAreUndoneEvenWhenSlightlyWrong(String encoding, byte[] body) {
        site.on("/", links("/e")).on("/e", Reply.bytes("text/html", body).with("Content-Encoding", encoding));
        assertThat(crawl().fields("/e", "length", "error", "truncated")).isEqualTo(PAGE.length + " - -");
        assertThat(site.asked()).endsWith("/p");
    }

    @Test
    void emptyAndCorruptEncodedBodies() {
        byte[] gzip = gzip(PAGE);
        site.on("/", links("/empty", "/cut"))
                .on("/empty", Reply.status(200).with("Content-Encoding", "gzip"))
                .on(
                        "/cut",
                        Reply.bytes("text/html", Arrays.copyOf(gzip, gzip.length - 11))
                                .with("Content-Encoding", "gzip"));
        Pages pages = crawl();
        assertThat(pages.fields("/empty", "length", "error")).isEqualTo("0 -");
        assertThat(pages.fields("/cut", "error", "truncated", "attempts")).isEqualTo("decode true 1");
        assertThat(site.asked()).contains("/p");
    }

    @Test
    void absurdLengthsAndEndlessEmptyMembersCostOnlyTheirOwnPage() {
        String member = new String(gzip(new byte[0]), ISO_8859_1);
        site.on("/", links("/long", "/members"))
                .on("/long", links().with("Content-Length", Long.MAX_VALUE).thenHangUp())
                .on(
                        "/members",
                        Reply.bytes("text/html", member.repeat(100_000).getBytes(ISO_8859_1))
                                .with("Content-Encoding", "gzip"));
        Pages pages = crawl("fetch.retries=0");
        assertThat(pages.fields("/long", "error")).isEqualTo("protocol");
        assertThat(pages.fields("/members", "error")).isEqualTo("decode");
    }

    @Test
    void aLineHasItsFieldsAndTextStaysText() {
        String html =
                "<title>a\"\u2028\u001b[2J</title><link rel=canonical href=/c><a href='/b#x'><a href=/b><a href=//x.test><a href=mailto:a>";
        site.on("/", Reply.html(html).with("Refresh", "1;url=/r"));
        Pages pages = crawl("output.links=true");
        assertThat(pages.fields(
                        "/",
                        "depth",
                        "referrer",
                        "status",
                        "content_type",
                        "charset",
                        "length",
                        "attempts",
                        "title",
                        "canonical"))
                .isEqualTo(
                        "0 - 200 text/html UTF-8 " + html.getBytes(UTF_8).length + " 1 a\" \u001b[2J http://a.test/c");
        assertThat(pages.of("/").get("links"))
                .hasToString("[\"http://a.test/r\",\"http://a.test/c\",\"http://a.test/b\",\"http://x.test/\"]");
        assertThat(Instant.parse(pages.fields("/", "fetched_at"))).isBeforeOrEqualTo(Instant.now());
        assertThat(dir.resolve("pages.jsonl")).content().doesNotContain("\u001b");
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 407, 408, 421, 503})
    void nothingIsSentTwiceBehindTheCrawlersBack(int code) {
        site.on("/", Reply.status(code).with("Retry-After", 0));
        assertThat(crawl("fetch.retries=0").fields("/", "status")).isEqualTo(String.valueOf(code));
        assertThat(site.asked()).hasSize(1);
    }

    @Test
    void connectionsAreKeptAndOneThatWasClosedCostsNoAttempt() {
        site.on("/", links("/1", "/2", "/3", "/4"))
                .on("/1", Reply.bytes("image/png", new byte[999]))
                .on("/3", links().thenHangUp());
        Pages pages = crawl("fetch.retries=0", "politeness.per_host=1");
        assertThat(pages.fields("/4", "status", "attempts")).isEqualTo("200 1");
        assertThat(site.connections()).isEqualTo(2);
    }

    @Test
    void aServerThatHangsUpOrTalksNonsenseIsTriedTheSetNumberOfTimes() {
        site.on("/mute", (request, out) -> out.close()).on("/noise", (request, out) -> {
            out.write("hello\r\n\r\n".getBytes(UTF_8));
            out.close();
        });
        Pages pages = crawl("http://a.test/mute", "http://b.test/noise", "fetch.retries=2", "politeness.robots=false");
        assertThat(pages.fields("/mute", "status", "error", "attempts")).isEqualTo("- protocol 3");
        assertThat(pages.fields("/noise", "error")).isEqualTo("protocol");
        assertThat(site.asked()).hasSize(6);
    }

    @Test
    void aBodyCutShortIsTriedAgainAndThenUsedAsFarAsItGoes() {
        site.on("/", links("/p").with("Content-Length", 9999).thenHangUp());
        assertThat(crawl("fetch.retries=1").fields("/", "status", "error", "truncated", "attempts"))
                .isEqualTo("200 protocol true 2");
        assertThat(site.asked()).containsExactly("/", "/", "/p");
    }

    @ParameterizedTest
    @ValueSource(strings = {"video/mp4", "application/zip", "*/*"})
    void aBodyThatNothingNeedsIsNotDownloaded(String type) {
        AtomicBoolean hungUp = new AtomicBoolean();
        site.on("/", (request, out) -> {
            Reply.bytes(type, new byte[0]).with("Content-Length", 16 << 20).handle(request, out);
            try {
                out.write(new byte[16 << 20]);
            } catch (IOException e) {
                hungUp.set(true);
            }
        });
        assertThat(crawl().fields("/", "status", "length", "truncated", "error"))
                .isEqualTo("200 16777216 - -");
        Await.until(hungUp::get);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 X\r\nX-Slow: ", "HTTP/1.1 200 X\r\nContent-Type: text/html\r\n\r\n"})
    void aTrickleMeetsTheDeadline(String start) {
        site.on("/", (request, out) -> {
            out.write(start.getBytes(UTF_8));
            for (int i = 0; i < 1000; i++) {
                out.write('x');
                out.flush();
                Thread.sleep(20);
            }
        });
        assertThat(crawl("fetch.timeout=300ms", "fetch.retries=0", "politeness.robots=false")
                        .fields("/", "error"))
                .isEqualTo("timeout");
    }

    @Test
    void dnsThatFailsOrHangsAndARefusedConnectionAreToldApart() {
        Semaphore never = new Semaphore(0);
        network = new FakeNetwork(site.address()) {
            @Override
            public List<InetAddress> resolve(String host) throws UnknownHostException {
                never.acquireUninterruptibly(host.equals("hangs.test") ? 1 : 0);
                return super.resolve(host);
            }

            @Override
            public void connect(InetSocketAddress address, Dialer dialer) throws IOException {
                throw new ConnectException("Connection refused");
            }
        }.name("unknown.test");
        Pages pages = crawl(
                "http://hangs.test/1",
                "http://unknown.test/2",
                "http://shut.test/3",
                "politeness.robots=false",
                "fetch.timeout=1s",
                "fetch.retries=0");
        never.release();
        assertThat(Stream.of("/1", "/2", "/3").map(target -> pages.fields(target, "error")))
                .containsExactly("dns", "dns", "connect");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://a.test:8080", "http://127.0.0.1:8080", "http://[::1]:8080", "http://localhost"})
    void cookiesReturnToTheirHostAndPathOnly(String origin) {
        site.on("/", links("/a/1", "/b", "http://other.test/a/2").with("Set-Cookie", "s=1; Path=/a"))
                .on("/a/1", links("/a/3").with("Set-Cookie", "s=; Path=/a; Max-Age=0"));
        crawl(origin + "/", "scope.mode=any");
        assertThat(site.requests().stream()
                        .filter(request -> request.header("Cookie").startsWith("s="))
                        .map(Site.Request::target))
                .containsExactly("/a/1");
    }

    @Test
    void configuredHeadersGoOnlyToTheSeedsHosts() {
        site.on("/", Reply.redirect("http://other.test/x"));
        crawl("scope.mode=any", "fetch.headers.Authorization=Bearer 1", "user_agent=mybot/2");
        assertThat(site.requests()).hasSize(4).allSatisfy(request -> {
            assertThat(request.header("Authorization")).isEqualTo(request.host().equals("a.test") ? "Bearer 1" : "");
            assertThat(request.header("User-Agent")).isEqualTo("mybot/2");
        });
    }

    private static byte[] deflate(boolean raw) {
        Deflater deflater = new Deflater(6, raw);
        deflater.setInput(PAGE);
        deflater.finish();
        byte[] packed = new byte[1000];
        int length = deflater.deflate(packed);
        deflater.end();
        return Arrays.copyOf(packed, length);
    }

    @ParameterizedTest
    @ValueSource(ints = {204, 205, 304})
    void aStatusWithoutABodyEndsAtItsHeadWhateverLengthItAnnounces(int code) {
        site.on("/", Reply.status(code).with("Content-Length", 500));
        assertThat(crawl("output.warc=true", "fetch.retries=0").fields("/", "status", "error", "length"))
                .isEqualTo(code + " - 0");
    }

    @Test
    void halfASurrogatePairBecomesAReplacementCharacter() {
        site.on("/", Reply.html("<title>a&#xD800;b</title><p>c&#xDC00;"));
        assertThat(crawl("output.text=true").fields("/", "title", "text")).isEqualTo("a\ufffdb c\ufffd");
    }

    @Test
    void aCookieInUtf8IsSentBack() {
        String cookie = new String("name=Zoë".getBytes(UTF_8), ISO_8859_1);
        site.on("/", Reply.links("/a").with("Set-Cookie", cookie + "; Path=/"));
        crawl();
        assertThat(site.requests("/a").get(0).header("Cookie")).isEqualTo(cookie);
    }
}
