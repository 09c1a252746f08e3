package dev.bloomcrawl.output.monitor;

import static dev.bloomcrawl.testing.Reply.links;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.feature.render.Viewer;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Asks about a crawl that is held open by one slow page. The count of its requests has two right values: a probe follows the
 * garbled page only if nothing else is answered after it.
 */
@Timeout(150)
class MonitorTest {
    private static final String HOSTILE = "/x?<img/src=x/onerror=document.title='owned'>";

    private static final Site SITE = new Site();
    private static final Site CLOSED = new Site();

    @TempDir
    static Path temp;

    private static OpenCrawl open;
    private static CompletableFuture<CrawlStatus> run;
    private static CountDownLatch slowPage;
    private static int port;

    @BeforeAll
    static void start() {
        slowPage = new CountDownLatch(1);
        SITE.on("/", links("/1", "/gone", "/slow", "/garbled", HOSTILE))
                .on("/gone", Reply.status(404))
                .on("/sitemap.xml", Reply.status(404))
                .on("/slow", (request, out) -> slowPage.await())
                .on("/garbled", (request, out) -> {
                    out.write("<b id=injected>\r\n\r\n".getBytes(UTF_8));
                    out.close();
                });
        CLOSED.on("/robots.txt", Reply.status(500));
        open = open("<i id=injected>", 0);
        port = URI.create(open.monitor().address()).getPort();
        run = CompletableFuture.supplyAsync(open.crawl()::run);
        Await.until(() -> {
            CrawlStatus status = open.crawl().status();
            return status.totals().get(Count.PAGES) == 5
                    && status.totals().queued() == 2
                    && !SITE.requests("/slow").isEmpty()
                    && !SITE.requests("/sitemap.xml").isEmpty()
                    && status.parked().count() == 1
                    && status.totals().get(Count.CHECKPOINT_EPOCH_MILLIS) > 0;
        });
    }

    @AfterAll
    static void stop() throws Exception {
        open.crawl().stop();
        slowPage.countDown();
        SITE.close();
        CLOSED.close();
        run.get();
        open.close();
        assertThatThrownBy(() -> get("/")).isInstanceOf(ConnectException.class);
    }

    private static OpenCrawl open(String name, int monitorPort) {
        return OpenCrawl.start(
                configuration -> configuration
                        .seeds(List.of(SITE.url("/"), CLOSED.url("/")), null)
                        .outputDir(temp.resolve(name))
                        .set("monitor.port=" + monitorPort)
                        .set("politeness.delay=0s")
                        .set("fetch.retries=0")
                        .set("fetch.timeout=10m")
                        .set("checkpoint.interval=100ms"),
                OpenCrawl.IfExists.REFUSE,
                null,
                Hooks.NONE);
    }

    private static String send(String line, String headers) throws IOException {
        try (Socket socket = new Socket(SITE.address().getAddress(), port)) {
            socket.getOutputStream()
                    .write((line + " HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static String get(String target) throws IOException {
        String response = send("GET " + target, "Host: localhost\r\n");
        return response.substring(response.indexOf("\r\n\r\n") + 4);
    }

    @ParameterizedTest
    @CsvSource({
        "GET /, 127.0.0.1:1, 200",
        "HEAD /status, LOCALHOST, 200",
        "GET /, [::1]:80, 200",
        "GET /status, evil.test, 403",
        "GET /metrics, localhost.evil.test, 403",
        "GET /live, 127.0.0.1.evil.test:80, 403",
        "GET /, , 403",
        "POST /, localhost, 405",
        "DELETE /status, localhost, 405",
        "GET /crawl.yml, localhost, 404",
        "GET /live/why?url=/, localhost, 400"
    })
    void itOnlyReadsAndOnlyForItsOwnName(String line, String host, int status) throws IOException {
        assertThat(send(line, host == null ? "" : "Host: " + host + "\r\n"))
                .startsWith("HTTP/1.1 " + status)
                .contains("default-src 'none'", "nosniff");
    }

    @Test
    void statusIsWhatTheCommandPrints() throws IOException {
        assertThat(get("/status"))
                .contains("\"state\":\"running\",\"pages\":5,\"queued\":2")
                .isEqualTo(StatusJson.of(CrawlStatus.read(open.crawl().directory())) + "\n");
    }

    @Test
    void metricsAreOursAndNameNoHost() throws IOException {
        get("/metrics");
        System.gc();
        assertThat(get("/metrics").lines().filter(line -> !line.startsWith("#")))
                .contains(
                        "bloomcrawl_pages_total 5.0",
                        "bloomcrawl_queued 2.0",
                        "bloomcrawl_responses_total{status=\"4xx\"} 1.0",
                        "bloomcrawl_parked_hosts 1.0")
                .containsAnyOf("bloomcrawl_requests_seconds_count 8", "bloomcrawl_requests_seconds_count 9")
                .allMatch(line -> line.matches("bloomcrawl_[a-z_]+(\\{(status|reason)=\"\\w+\"})? [-\\d.E]+"))
                .allSatisfy(line -> assertThat(Path.of("docs/monitoring.md"))
                        .content()
                        .contains("`" + line.split("[{ ]", 2)[0] + "`"));
    }

    @Test
    void aTakenPortIsRefusedBeforeAnythingIsWritten() {
        assertThatThrownBy(() -> open("second", port))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("cannot listen on 127.0.0.1:" + port);
        assertThat(temp.resolve("second")).doesNotExist();
    }

    @Test
    void aSecondRunOfTheSameCrawlIsToldThatItIsInUse() {
        assertThatThrownBy(() -> OpenCrawl.resume(
                        new CrawlDirectory(temp.resolve("<i id=injected>")),
                        saved -> saved.set("monitor.port=" + port)))
                .hasMessageContaining("is in use by another bloomcrawl");
    }

    @Test
    void aBrowserShowsTheCrawlAndItsTextAsText() throws Exception {
        Await.until(MonitorTest::hasTimeline);
        Document page;
        try (Viewer viewer = new Viewer(temp)) {
            viewer.open(
                    open.monitor().address() + "?url=" + URLEncoder.encode(SITE.url(HOSTILE), UTF_8), Viewer.DESKTOP);
            Await.until(() -> viewer.text("#state").equals("Running")
                    && viewer.text("#why").startsWith("fetched"));
            page = Jsoup.parse(viewer.run("document.documentElement.outerHTML"));
            viewer.type("#url", "another");
            assertThat(viewer.run("why.textContent"))
                    .as("the old answer is cleared")
                    .isEmpty();
        }

        assertThat(page.select("#state, #pages, #queued").eachText()).containsExactly("Running", "5", "2");
        assertThat(page.select("#checkpoint").text()).endsWith("s ago");
        assertThat(page.select("#curve").attr("points")).matches("0,[\\d., ]+");
        assertThat(page.select("#statuses").text()).isEqualTo("2xx33xx04xx15xx0failed1");
        assertThat(page.select("#hosts").text())
                .containsAnyOf(SITE.url("/") + " 7 2 ", SITE.url("/") + " 8 2 ")
                .contains(CLOSED.url("/") + " 1 1 ");
        assertThat(page.select("#parked").text()).contains(CLOSED.url(""), "HTTP 500");
        assertThat(page.select("#problems").text()).contains(SITE.url("/gone"), "HTTP 404", "<b id=injected>");
        assertThat(page.select("#directory").text()).endsWith("<i id=injected>");
        assertThat(page.select("#why").text()).startsWith("fetched:").contains("onerror");
        assertThat(page.select("#injected, img")).isEmpty();
        assertThat(page.title()).isEqualTo("bloomcrawl");
    }

    private static boolean hasTimeline() {
        try {
            return get("/live").contains("\"timeline\":[[");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
