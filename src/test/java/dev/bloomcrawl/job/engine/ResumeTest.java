package dev.bloomcrawl.job.engine;

import static dev.bloomcrawl.testing.Reply.links;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.Totals.Gauge;
import dev.bloomcrawl.filter.FilterFile;
import dev.bloomcrawl.filter.SaturatedFilter;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumeTest extends CrawlTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"exact", "bloom"})
    void aCrawlThatIsStoppedAgainAndAgainAsksForEachPageOnce(String mode) {
        site.tree(3000, 0);
        Crawl crawl = create(
                "dedup.mode=" + mode,
                "dedup.false_positive_rate=1e-9",
                "politeness.per_host=8",
                "checkpoint.interval=20ms");
        for (int goal = 300; goal < 2000; goal += 600) {
            Crawl running = crawl;
            int pages = goal;
            CompletableFuture<Pages> run = CompletableFuture.supplyAsync(() -> run(running));
            Await.until(() -> running.totals().get(Count.PAGES) >= pages);
            running.stop();
            assertThat(run.join().lines()).hasSameSizeAs(site.asked());
            crawl = open();
        }
        assertThat(run(crawl).urls()).hasSize(3000).doesNotHaveDuplicates();
        assertThat(site.asked()).hasSize(3000);
        assertThat(status.stopReason()).isEqualTo(StopReason.FINISHED);
    }

    @Test
    void exactModeGetsEveryPageOnceWhenTheFilterSaysMaybeToEverything() throws IOException {
        site.tree(1500, 0);
        crawl("limits.max_pages=1", "politeness.per_host=8");
        Path checkpoint = dir.resolve("seen.bloom");
        String label = read(checkpoint).label();
        try (OutputStream out = Files.newOutputStream(checkpoint)) {
            new FilterFile(SaturatedFilter.create(), label).writeTo(out);
        }
        resume("limits.max_pages=700");
        assertThat(resume("limits.max_pages=").urls()).hasSize(1500).doesNotHaveDuplicates();
        assertThat(site.asked()).hasSize(1500);
        assertThat(read(checkpoint).filter().mightContain("never added"))
                .as("that filter was in use")
                .isTrue();
    }

    @Test
    void bloomModeStatesAboutHowManyUrlsItLost() {
        site.answer("*", request -> {
            String[] hrefs = new String[request.target().length() < 4 ? 30 : 0];
            Arrays.setAll(hrefs, i -> request.target() + (char) ('a' + i / 6) + (i % 6));
            return links(hrefs);
        });
        crawl(
                "dedup.mode=bloom",
                "dedup.false_positive_rate=0.3",
                "dedup.stripes=1",
                "dedup.expected_urls=700",
                "politeness.per_host=1");
        double lost = status.totals().get(Count.DUPLICATES);
        assertThat(lost).isGreaterThan(50);
        assertThat(status.totals().get(Gauge.EXPECTED_LOST)).isBetween(lost * 0.6, lost * 1.6);
    }

    @Test
    void retryCountsCookiesAndAPauseSurviveACrash() throws IOException {
        site.on("/", links("/busy").with("Set-Cookie", "s=1"))
                .on("/busy", Reply.status(429).with("Retry-After", 300), links());
        Stepper stepper = new Stepper(1, clock.now());
        clock = stepper;
        try (Crawl crawl = create()) {
            stepper.begin(crawl);
            assertThat(stepper.settle()).isFalse();
        }
        int before = site.requests().size();
        try (Crawl crawl = open()) {
            stepper.begin(crawl);
            stepper.pass(Duration.ofSeconds(299));
            stepper.settle();
            assertThat(site.requests()).hasSize(before);
            stepper.run(crawl, () -> {});
        }
        assertThat(Pages.in(dir).fields("/busy", "status", "attempts")).isEqualTo("200 2");
        assertThat(site.requests("/busy").get(1).header("Cookie")).isEqualTo("s=1");
    }

    @Test
    void aFinishedCrawlAsksForNothing() {
        crawl();
        assertThat(resume().targets()).containsExactly("/");
        assertThat(site.requests()).hasSize(2);
    }

    @Test
    void changedRulesApplyToWhatIsQueuedAndReleaseWhatWasHeld() {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /no")).on("/", links("/a", "/b", "/no"));
        crawl("limits.max_pages=1");
        assertThat(resume("limits.max_pages=", "scope.exclude=/b").targets()).containsExactlyInAnyOrder("/", "/a");
        assertThat(resume("scope.exclude=[]").targets()).containsExactlyInAnyOrder("/", "/a", "/b");
        assertThat(resume("politeness.robots=false").targets()).containsExactlyInAnyOrder("/", "/a", "/b", "/no");
    }

    @Test
    void aSeedThatWasExcludedForAWhileIsNotLost() {
        crawl("http://a.test/", "http://a.test/b", "limits.max_pages=1");
        resume("limits.max_pages=", "scope.exclude=/b");
        resume("http://c.test/");
        assertThat(resume("scope.exclude=[]").urls()).containsOnlyOnce("http://a.test/b");
    }

    @Test
    void newSeedsAreAddedAndOldOnesAreNot() {
        site.on("/", links("/more"));
        crawl();
        assertThat(resume("http://a.test/", "http://b.test/").urls())
                .containsExactlyInAnyOrder(
                        "http://a.test/", "http://a.test/more", "http://b.test/", "http://b.test/more");
    }

    @ParameterizedTest
    @ValueSource(strings = {"scope.ignore_params=[sid]", "dedup.stripes=8"})
    void aChangeThatWouldAlterFingerprintsIsRefusedAndNotSaved(String change) {
        crawl();
        assertThatThrownBy(() -> resume(change))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("cannot change");
        assertThat(resume().targets()).containsExactly("/");
    }

    @Test
    void aNewCrawlOverwritesNothing() throws IOException {
        crawl();
        assertThatThrownBy(this::crawl).isInstanceOf(ConfigException.class).hasMessageContaining("resume");
        PathUtils.deleteDirectory(dir.resolve("state"));
        assertThatThrownBy(this::crawl).isInstanceOf(ConfigException.class).hasMessageContaining("overwritten");
        assertThatThrownBy(this::resume).hasMessageContaining("state is missing");
        assertThat(Pages.in(dir).targets()).containsExactly("/");
    }

    @Test
    void aSecondWriterIsRefused() {
        try (Crawl first = create()) {
            assertThatThrownBy(this::open).hasMessageContaining("in use");
            assertThat(CrawlStatus.read(first.directory()).running()).isTrue();
        }
        assertThat(resume().targets()).containsExactly("/");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theStoredCrawlOfEachVersionOpensAndFinishes(int version) throws IOException {
        AwkwardSite.serve(site);
        restoreStoredCrawl(version);
        assertThat(CrawlStatus.read(new CrawlDirectory(dir)).totals().queued()).isPositive();
        assertThat(AwkwardSite.linesOf(resume())).isEqualTo(AwkwardSite.LINES);
        assertThat(site.askedBesidesProbes())
                .doesNotContain("/", "/login", "/older")
                .containsOnlyOnce("/gate");
        assertThat(dir.resolve("state/format")).hasContent("bloomcrawl state 3");
        assertThat(site.requests("/down")).hasSize(2);
        assertThat(warnings.all()).isEmpty();
        assertThat(resume("politeness.robots=false").targets()).contains("/private");
    }

    @Test
    void aCrawlOfANewerVersionIsRefused() throws IOException {
        restoreStoredCrawl(1);
        Files.writeString(dir.resolve("state/format"), "bloomcrawl state 4\n");
        assertThatThrownBy(this::resume)
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining("needs a newer bloomcrawl");
    }

    /** It was killed with a retry waiting, a redirect chain open, a URL held, and half a line written. */
    private void restoreStoredCrawl(int version) throws IOException {
        PathUtils.copyDirectory(Path.of("src/test/resources/formats/crawl-" + version), dir);
    }

    private static FilterFile read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return FilterFile.readFrom(in);
        }
    }
}
