package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.feature.render.Viewer;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import dev.bloomcrawl.testing.Tool;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The live page in a browser, while the crawler's process is suspended, goes on, and ends. */
@Tag("slow")
class LivePageTest {
    @TempDir
    Path temp;

    @Test
    void itTellsASilentCrawlerFromAFinishedOneAndShowsEachHostsTrouble() throws Exception {
        CountDownLatch lastPage = new CountDownLatch(1);
        try (Viewer viewer = new Viewer(temp);
                Site site = new Site();
                ServerSocket noTls = new ServerSocket(0, 5, site.address().getAddress())) {
            CompletableFuture<Void> refusal = CompletableFuture.runAsync(() -> Uncheck.run(() -> {
                try (Socket caller = noTls.accept()) {
                    caller.getOutputStream().write("HTTP/1.1 400 No\r\n\r\n".getBytes(UTF_8));
                    caller.getInputStream().read();
                }
            }));
            site.on(
                            "/",
                            Reply.links(
                                    "/погода",
                                    "/last",
                                    "https://127.0.0.1:" + noTls.getLocalPort() + "/",
                                    "http://lost.test/"))
                    .on("/%D0%BF%D0%BE%D0%B3%D0%BE%D0%B4%D0%B0", Reply.status(404))
                    .on("/last", (request, out) -> {
                        lastPage.await();
                        Reply.links().handle(request, out);
                    });
            // With a hosts file, the JVM asks no name server.
            Path hosts = Files.writeString(temp.resolve("hosts"), "127.0.0.1 localhost\n");
            try (Child crawler = new Child(
                    temp,
                    "-Djdk.net.hosts.file=" + hosts,
                    "crawl",
                    site.url("/"),
                    "--delay=0s",
                    "--set=monitor.port=0",
                    "--set=fetch.retries=0",
                    "--set=fetch.timeout=10m",
                    "--set=scope.mode=any",
                    "--set=politeness.robots=false")) {
                Await.until(() -> crawler.err().contains("Watch it at"));
                viewer.open(crawler.err().replaceFirst("(?s).*Watch it at (\\S+).*", "$1"), Viewer.PHONE);
                Await.until(() -> Stream.of("tls:", "dns:", "/погода").allMatch(viewer.text("#problems")::contains));
                assertThat(viewer.text("#hosts")).contains("http://lost.test/");
                assertThat(viewer.narrowestCell()).isGreaterThan(200);

                Tool.run(temp, Map.of(), "sh", "-c", "kill -STOP " + crawler.process.pid())
                        .expect(0);
                Await.until(() -> viewer.text("#state").startsWith("No answer since"));
                Tool.run(temp, Map.of(), "sh", "-c", "kill -CONT " + crawler.process.pid())
                        .expect(0);
                Await.until(() -> viewer.text("#state").equals("Running"));

                refusal.join();
                lastPage.countDown();
                crawler.expect(0);
                Await.until(() -> !viewer.text("#state").equals("Running"));
                assertThat(viewer.text("#state")).isEqualTo("Finished, with gaps");
                assertThat(viewer.text("#pages") + " " + viewer.text("#queued")).isEqualTo("5 0");
            }
        }
    }
}
