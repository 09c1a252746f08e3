package dev.bloomcrawl.output.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.feature.render.Viewer;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Broker;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocket;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Watches crawls in a real browser, which is never reloaded. */
@Tag("slow")
class WatchedCrawlTest extends CrawlTestBase {
    private final CountDownLatch release = new CountDownLatch(1);
    private Viewer viewer;
    private int port;

    /** A crawl that runs in the background, with its live page on {@link #port}. */
    private final class Run implements AutoCloseable {
        final Monitor monitor = Monitor.listen(port);
        final Crawl crawl;
        final CompletableFuture<?> end;

        Run(Supplier<Crawl> opener) {
            hooks = Hooks.NONE.watchedBy(monitor::record);
            crawl = opener.get();
            monitor.show(crawl);
            end = CompletableFuture.supplyAsync(crawl::run);
            if (viewer.requested().isEmpty()) {
                viewer.open(monitor.address(), Viewer.DESKTOP);
            }
        }

        @Override
        public void close() {
            crawl.stop();
            end.join();
            monitor.close();
            crawl.close();
        }
    }

    @BeforeEach
    void openBrowser() throws Exception {
        viewer = new Viewer(temp);
        port = Broker.freePort();
    }

    @AfterEach
    void closeBrowser() {
        if (viewer != null) {
            viewer.close();
        }
    }

    @Test
    void itFollowsAStoppedCrawlIntoItsNextRun() {
        site.on("/", Reply.links("/1", "/2")).on("/2", held(Reply.status(500)));
        try (Run first = new Run(() -> create("limits.max_pages=1", "fetch.retries=0"))) {
            first.end.join();
            awaitText("#state", "Reached limits.max_pages");
        }
        viewer.type("#url", "http://a.test/1");
        viewer.run("document.forms[0].requestSubmit()");
        awaitText("#why", "The crawl is not running");
        assertThat(viewer.text("#state")).isEqualTo("Reached limits.max_pages");

        try (Run second = new Run(() -> open("limits.max_pages=10"))) {
            awaitText("#state", "Running");
            awaitText("#pages", "2");
            Await.until(() -> viewer.text("#why").matches("(?s)(fetched|queued).*"));
            release.countDown();
            second.end.join();
            awaitText("#state", "Finished, with gaps");
            assertThat(viewer.run("statuses.textContent")).endsWith("5xx1failed1");
        }
    }

    @Test
    void aHostThatIsDownOrSlowedSaysWhy() {
        AtomicBoolean down = new AtomicBoolean();
        site.answer(
                        "/robots.txt",
                        request -> request.host().equals("slow.test")
                                ? Reply.text("User-agent: *\nCrawl-delay: 300")
                                : Reply.status(404))
                .answer(
                        "*",
                        request -> down.getAndSet(true)
                                ? Reply.status(502)
                                : Reply.links("/1", "/2", "/3", "/4", "/5", "/6"));
        try (Run ignored = new Run(() -> create("http://a.test/", "http://slow.test/"))) {
            awaitText("#hosts", "http://a.test/\ndown: HTTP 502");
            awaitText("#hosts", "http://slow.test/\nslowed: robots.txt asks for a Crawl-delay of 300 s");
        }
    }

    @Test
    void failuresOfDnsAndTlsAreNamed() throws IOException {
        try (ServerSocket untrusted = selfSignedServer()) {
            network = new FakeNetwork((InetSocketAddress) untrusted.getLocalSocketAddress()).name("lost.test");
            try (Run run = new Run(() -> create("http://lost.test/", "https://forged.test/", "fetch.retries=0"))) {
                run.end.join();
                awaitText("#parkedCount", "2");
                for (String list : new String[] {"#problems", "#parked"}) {
                    assertThat(viewer.text(list))
                            .containsPattern("http://lost.test/.*dns")
                            .containsPattern("https://forged.test/.*tls.*certificate")
                            .doesNotContain("Exception");
                }
            }
        }
    }

    private Site.Handler held(Reply reply) {
        return (request, out) -> {
            release.await();
            reply.handle(request, out);
        };
    }

    private void awaitText(String selector, String part) {
        try {
            Await.until(() -> viewer.text(selector).contains(part));
        } catch (AssertionError never) {
            throw new AssertionError("no \"" + part + "\" in " + selector + " of:\n" + viewer.text("body"), never);
        }
    }

    private static ServerSocket selfSignedServer() throws IOException {
        ServerSocket server = new HandshakeCertificates.Builder()
                .heldCertificate(new HeldCertificate.Builder()
                        .addSubjectAlternativeName("forged.test")
                        .build())
                .build()
                .sslContext()
                .getServerSocketFactory()
                .createServerSocket(0, 8, InetAddress.getLoopbackAddress());
        new Thread(() -> {
                    while (!server.isClosed()) {
                        try (SSLSocket socket = (SSLSocket) server.accept()) {
                            socket.startHandshake();
                        } catch (IOException refusedOrClosed) {
                            // The crawler hangs up on this certificate.
                        }
                    }
                })
                .start();
        return server;
    }
}
