package dev.bloomcrawl.cli;

import static dev.bloomcrawl.testing.Child.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The commands in real processes. */
@Tag("slow")
class CommandLineTest {
    private final Site site = new Site();

    @TempDir
    Path home;

    @AfterEach
    void close() throws IOException {
        site.close();
    }

    @Test
    void theDemoRunsAgainAndAgainAndShowsALiveLineOnATerminal() throws Exception {
        assertThat(run(home, 0, "demo", "--delay", "0s").err())
                .contains("Finished: 9 pages", "Try next")
                .doesNotContain("\u001b");
        assertThat(run(home, 0, "-Dbloomcrawl.terminal=true", "demo", "--delay", "60ms")
                        .err())
                .containsPattern("\r.*\\d done .* queued .* pages/s");
        Pages pages = Pages.in(home.resolve("crawl-demo"));
        assertThat(pages.targets()).hasSize(9).doesNotContain("/private/shed.html");
        assertThat(pages.fields("/greenhouse.html", "status")).isEqualTo("404");
        assertThat(home.resolve("crawl-demo/crawl.log")).content().contains("INFO ended (FINISHED)");
    }

    @Test
    void sigtermThenResumeAsksForEachPageOnce() throws Exception {
        CountDownLatch lastPage = treeWithItsLastPageHeld(600);
        try (Child crawl = new Child(home, "crawl", site.url("/"), "--delay", "0s", "-o", "my crawl")) {
            Await.until(() -> site.asked().size() > 50);
            crawl.process.destroy();
            Await.until(() -> crawl.err().contains("Stopping"));
            lastPage.countDown();
            crawl.expect(143);
            assertThat(crawl.err()).contains("bloomcrawl resume 'my crawl'");
            assertThat(home.resolve("my crawl/seen.bloom")).exists();
        }
        run(home, 0, "resume", "my crawl", "--per-host", "16");
        assertThat(site.asked()).hasSize(600).doesNotHaveDuplicates();
        assertThat(Pages.in(home.resolve("my crawl")).lines()).hasSize(600);
    }

    @Test
    void killNineLosesNothingAndLeavesNothingInTheTempFolder() throws Exception {
        CountDownLatch lastPage = treeWithItsLastPageHeld(2000);
        String tmp = "-Djava.io.tmpdir=" + Files.createDirectory(home.resolve("tmp"));
        for (int goal = 300; goal < 1500; goal += 500) {
            int pages = goal;
            try (Child crawl = new Child(
                    home,
                    tmp,
                    "crawl",
                    "--resume",
                    site.url("/"),
                    "--delay=0",
                    "--per-host=8",
                    "--set=checkpoint.interval=50ms")) {
                Await.until(() -> site.asked().size() > pages || !crawl.process.isAlive());
            }
        }
        assertThat(home.resolve("tmp")).isEmptyDirectory();
        assertThat(run(home, 0, "status", "crawl").out()).startsWith("Interrupted");
        lastPage.countDown();
        run(home, 0, "resume", "crawl");
        assertThat(Pages.in(home.resolve("crawl")).urls()).hasSize(2000).doesNotHaveDuplicates();
    }

    @Test
    void aRunningCrawlShowsItsStatusRefusesASecondWriterAndLeavesOnASecondSignal() throws Exception {
        site.on("/", Reply.links("/stuck")).on("/stuck", (request, out) -> Thread.sleep(100_000));
        try (Child crawl = new Child(home, "crawl", site.url("/"), "--delay", "0s")) {
            Await.until(() -> site.asked().contains("/stuck")
                    && CrawlStatus.read(new CrawlDirectory(home.resolve("crawl")))
                                    .totals()
                                    .get(Count.PAGES)
                            == 1);
            JsonNode status = JsonMapper.shared()
                    .readTree(run(home, 0, "status", "crawl", "--json").out());
            assertThat(status.get("state").asString() + " " + status.get("pages") + " " + status.get("queued"))
                    .isEqualTo("running 1 1");
            assertThat(run(home, 2, "resume", "crawl").err()).contains("in use");
            crawl.process.destroy();
            Await.until(() -> crawl.err().contains("Stopping"));
            crawl.process.destroy();
            crawl.expect(143);
            assertThat(crawl.err()).contains("Leaving at once");
        }
    }

    @Test
    void seedsComeFromStandardInputAndNoSecretOrControlCharacterComesOut() throws Exception {
        try (Child crawl = new Child(home, "crawl", "-s", "-", "--set", "fetch.headers.Authorization=hunter2")) {
            try (OutputStream in = crawl.process.getOutputStream()) {
                in.write((site.url("/") + "\nx\u001b[2Jy\n" + site.url("/") + "\n").getBytes(UTF_8));
            }
            crawl.expect(0);
            assertThat(crawl.out()).isEmpty();
            String written = Files.readString(home.resolve("crawl/crawl.log"))
                    + Files.readString(home.resolve("crawl/crawl.yml"));
            assertThat(crawl.err()).contains("standard input:2");
            assertThat(crawl.err() + written).doesNotContain("\u001b", "hunter2");
        }
        assertThat(site.asked()).containsExactly("/");
        assertThat(run(home, 2, "resume", "crawl").err()).contains("Authorization");
    }

    @ParameterizedTest
    @CsvSource({"politeness.robots=true, robots.txt", "scope.exclude=127, scope.exclude"})
    void aCrawlThatFetchedNothingSaysWhy(String setting, String cause) throws Exception {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /"));
        assertThat(run(home, 1, "crawl", site.url("/"), "--set", setting).err())
                .containsPattern("no page was fetched: .*" + cause);
    }

    @ParameterizedTest
    @CsvSource({
        "crawl, no seeds",
        "crawl -s absent.txt, no such file",
        "resume absent, holds no crawl",
        "crawl --max-page 1, --max-pages",
        "crawl --delay 2, 2s"
    })
    void badUsageGetsALineOrTwoAndWritesNothing(String words, String message) throws Exception {
        String err = run(home, 2, words.split(" ", -1)).err();
        assertThat(err).contains(message);
        assertThat(err.lines()).hasSizeLessThan(3);
        assertThat(home.resolve("crawl")).doesNotExist();
    }

    @Test
    void aCrawlCanBeAuditedAskedAndCrawledAgain() throws Exception {
        site.on("/", Reply.links("/gone")).on("/gone", Reply.status(404), Reply.links());
        run(
                home,
                0,
                "crawl",
                site.url("/"),
                "--delay=0",
                "-c",
                Path.of("config/examples/audit.yml").toAbsolutePath().toString(),
                "-o",
                "audit");
        assertThat(run(home, 1, "report", "audit", "--fail-on-broken").err()).contains("1 broken link");
        assertThat(run(home, 0, "why", "audit", site.url("/gone")).out()).startsWith("fetched: HTTP 404");
        assertThat(run(home, 0, "recrawl", "audit", "--failed").err()).contains("0 new, 1 changed");
        run(home, 0, "report", "audit", "--fail-on-broken");
    }

    @Test
    void theUsualFlagsWorkAndATypoCostsNoDirectory() throws Exception {
        site.on("/typo", Reply.status(404)).on("/", Reply.html("<p>The tide turns at noon."));
        assertThat(run(home, 1, "crawl", site.url("/typo")).err())
                .contains("no page was fetched: " + site.url("/typo") + ": HTTP 404");
        Child crawl = run(
                home,
                0,
                "crawl",
                site.url("/").substring("http://".length()),
                "--markdown",
                "--warc",
                "--user-agent",
                "tidebot/1",
                "-H",
                "X-Team: docs",
                "-H",
                "Authorization: Bearer hunter2hunter2",
                "--max-time",
                "1m",
                "--include",
                "/docs/*.html");
        assertThat(crawl.err()).contains("looks like a glob").doesNotContain("hunter2");
        assertThat(site.requests("/").get(0).headers())
                .containsEntry("User-Agent", "tidebot/1")
                .containsEntry("X-Team", "docs")
                .containsEntry("Authorization", "Bearer hunter2hunter2");
        assertThat(Pages.in(home.resolve("crawl")).fields("/", "markdown")).contains("The tide turns");
        assertThat(home.resolve("crawl/warc")).isNotEmptyDirectory();
        assertThat(home.resolve("crawl/crawl.yml"))
                .content()
                .contains("max_time: 1m")
                .doesNotContain("hunter2");
    }

    @Test
    void resumeAndRecrawlPutAFileBetweenTheSavedSettingsAndTheFlags() throws Exception {
        site.on("/", Reply.links("/a"));
        run(home, 0, "crawl", site.url("/"), "--max-pages=1", "--delay=0", "-H", "X-Team: docs");
        Files.writeString(
                home.resolve("more.yml"), "user_agent: filebot\nlimits: {max_pages: 5}\noutput: {dir: elsewhere}");
        run(home, 0, "resume", "crawl", "-c", "more.yml");
        run(home, 0, "recrawl", "crawl", "-c", "more.yml", "--user-agent", "flagbot");
        assertThat(site.requests("/a"))
                .extracting(request -> request.header("User-Agent") + " " + request.header("X-Team"))
                .containsExactly("filebot docs", "flagbot docs");
        assertThat(home.resolve("elsewhere")).doesNotExist();
    }

    /** Keeps the crawl from ending before the test has stopped it. */
    private CountDownLatch treeWithItsLastPageHeld(int pages) {
        CountDownLatch held = new CountDownLatch(1);
        site.tree(pages, 5).on("/" + (pages - 1), (request, out) -> {
            held.await();
            Reply.links().handle(request, out);
        });
        return held;
    }
}
