package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line on machines and in moments that are not the usual ones. */
@Tag("slow")
class AwkwardMachineTest {
    private final Site site = new Site();

    @TempDir
    Path home;

    @AfterEach
    void close() throws IOException {
        site.close();
    }

    @Test
    void itNeedsNoTemporaryFolder() throws Exception {
        site.on(
                "/",
                Reply.bytes("text/html", Zstd.compress("<title>packed</title>".getBytes(UTF_8)))
                        .with("Content-Encoding", "zstd"));
        String noTemp = "-Djava.io.tmpdir=" + home.resolve("missing");
        Child.run(home, 0, noTemp, "crawl", site.url("/"));
        assertThat(Pages.in(home.resolve("crawl")).fields("/", "title")).isEqualTo("packed");
        Child.run(home, 0, noTemp, "report", "crawl");
    }

    @Test
    void fewFileDescriptorsSlowTheCrawlAndParkNobody() throws Exception {
        Path hosts = Files.write(
                home.resolve("hosts"),
                IntStream.range(0, 300)
                        .mapToObj(i -> "127.0.0.1 h" + i + ".test")
                        .toList());
        Files.write(
                home.resolve("seeds"),
                IntStream.range(0, 300)
                        .mapToObj(i -> site.url("/").replace("127.0.0.1", "h" + i + ".test"))
                        .toList());
        ProcessBuilder builder = Child.builder(
                home,
                "-Djdk.net.hosts.file=" + hosts,
                "crawl",
                "-s",
                "seeds",
                "--delay=0",
                "--threads=200",
                "--set=politeness.per_address=200");
        builder.command().addAll(0, List.of("sh", "-c", "ulimit -n 300 && exec \"$@\"", "sh"));
        Process crawl = builder.redirectErrorStream(true).start();
        assertThat(new String(crawl.getInputStream().readAllBytes(), UTF_8))
                .contains("ulimit -n", "Finished: 300 pages");
    }

    @Test
    void aSignalWhileSeedsAreReadSaysHowToGoOn() throws Exception {
        try (Child crawl = new Child(home, "crawl", "-s", "-")) {
            crawl.process.getOutputStream().write((site.url("/") + "\n").getBytes(UTF_8));
            crawl.process.getOutputStream().flush();
            Await.until(() -> Files.exists(home.resolve("crawl/state/seeds.bloomcrawl.tmp")));
            crawl.process.toHandle().destroy();
            crawl.expect(143);
            assertThat(crawl.err()).contains("reading the seeds", "--resume");
        }
        Child.run(home, 0, "crawl", "--resume", site.url("/"));
    }

    @Test
    void theSummaryNamesEachGapWithItsRemedy() throws Exception {
        site.on("/robots.txt", Reply.text("Sitemap: /map"))
                .on("/map", Reply.status(502))
                .on("/", Reply.links("/bad", "/check"))
                .on("/bad", Reply.status(500))
                .on("/check", Reply.status(403).with("cf-mitigated", "challenge"));
        assertThat(Child.run(home, 0, "crawl", site.url("/"), "--delay=0", "--set=fetch.retries=0")
                        .err())
                .contains(
                        "Finished, with gaps",
                        "1 page did not come",
                        "recrawl crawl --failed",
                        "1 page came as a challenge",
                        site.url("/map") + ": HTTP 502");
    }
}
