package dev.bloomcrawl.job.engine;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.job.engine.CrashRecorder.Wreck;
import dev.bloomcrawl.testing.Archive;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Crashes a crawl at every point where it touches the disk, and each recovery likewise; then finishes, and compares with an undisturbed crawl. */
class CrashTest extends CrawlTestBase {
    private static final long START = 1_800_000_000_000_000_000L;

    private String[] settings;

    @ParameterizedTest
    @Tag("slow")
    @CsvSource({"exact, 1", "bloom, 2"})
    void noCrashLosesAPageOrDoublesALine(String mode, long seed) throws IOException {
        crashTheAwkwardSite(mode, seed, true);
    }

    /** The quick form: every point of the first run, and none of the recoveries. */
    @Test
    void noSingleCrashLosesAPageOrDoublesALine() throws IOException {
        crashTheAwkwardSite("exact", 1, false);
    }

    private void crashTheAwkwardSite(String mode, long seed, boolean crashAgain) throws IOException {
        AwkwardSite.serve(site);
        firstRetryWait = Duration.ofSeconds(1);
        settings = Stream.concat(Stream.of(AwkwardSite.settings()), Stream.of("dedup.mode=" + mode))
                .toArray(String[]::new);

        CrashRecorder first = record();
        Stepper stepper = new Stepper(seed, START);
        // One mode lets commits cut into the work, and the other lets the filter get ahead of the store.
        first.duringCheckpoint = mode.equals("exact") ? stepper::work : stepper::workWithoutCommits;
        Totals undisturbed = finish(stepper, () -> {});
        first.crashPoint("exit");
        assertThat(AwkwardSite.linesOf(Pages.in(dir))).isEqualTo(AwkwardSite.LINES);
        assertThat(undisturbed.get(Count.FILTER_BYTES))
                .as("the filter grew")
                .isGreaterThan(BloomFilter.bytesNeeded(1, 1e-9, 1));

        int points = first.points;
        int wrecks = 0;
        for (int i = 0; i < first.wrecks.size(); i++) {
            Wreck wreck = first.wrecks.get(i);
            CrashRecorder second = recover(wreck, wreck.cause(), seed + i, crashAgain, undisturbed);
            for (Wreck again : second.wrecks) {
                recover(again, wreck.cause() + ", then " + again.cause(), seed + i, false, undisturbed);
            }
            points += second.points;
            wrecks += 1 + second.wrecks.size();
        }
        System.out.printf("%s mode: %d crash points, %d distinct directories recovered%n", mode, points, wrecks);
    }

    private CrashRecorder recover(Wreck wreck, String story, long seed, boolean crashAgain, Totals undisturbed)
            throws IOException {
        PathUtils.deleteDirectory(dir);
        wreck.restoreTo(dir);
        CrashRecorder recorder = record();
        recorder.recording = crashAgain && Files.exists(dir.resolve("crawl.yml"));
        try {
            Totals totals = finish(new Stepper(seed, START), () -> recorder.recording = false);
            assertThat(AwkwardSite.linesOf(Pages.in(dir))).isEqualTo(AwkwardSite.LINES);
            for (Count count : List.of(Count.PAGES, Count.ADMITTED, Count.RETRIES, Count.SITEMAPS, Count.STATUS_2XX)) {
                assertThat(totals.get(count)).as(count.name()).isEqualTo(undisturbed.get(count));
            }
            assertThat(totals.queued()).isZero();
            assertThat(warnings.all()).as("a crash damages nothing").isEmpty();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("after a " + story + ": " + e.getMessage(), e);
        }
        return recorder;
    }

    private CrashRecorder record() {
        CrashRecorder recorder = new CrashRecorder(dir);
        disk = recorder;
        stores = recorder::watch;
        return recorder;
    }

    /** Does what {@code crawl --resume} does. */
    private Totals finish(Stepper stepper, Runnable onceRecovered) throws IOException {
        clock = stepper;
        try (Crawl crawl = new CrawlDirectory(dir).holdsCrawl() ? open() : create(settings)) {
            stepper.run(crawl, onceRecovered);
            return crawl.totals();
        }
    }

    @Test
    @Tag("slow")
    void noCrashLosesOrDoublesAPageInAnyOutput() throws IOException {
        site.on("/", links("/old", "/a/b"))
                .on("/old", redirect("/a"))
                .answer("*", request -> Reply.html("<p>" + request.target()));
        warcBytes = 2000;
        settings = new String[] {
            "output.warc=true", "output.files=true", "output.markdown=true", "dedup.stripes=1", "dedup.expected_urls=10"
        };
        List<String> urls = Stream.of("/", "/a", "/a/b", "/old")
                .map(target -> "http://a.test" + target)
                .toList();
        atPoints(1, () -> {
            Pages pages = Pages.in(dir);
            assertThat(pages.urls()).containsExactlyInAnyOrderElementsOf(urls);
            assertThat(Archive.in(dir).urls("response")).isEqualTo(urls);
            assertThat(dir.resolve(pages.fields("/a/b", "file"))).hasContent("<p>/a/b");
            assertThat(dir.resolve(pages.fields("/a", "markdown_file"))).hasContent("/a");
            for (String folder : List.of("files", "markdown")) {
                assertThat(FileUtils.listFiles(dir.resolve(folder).toFile(), null, true))
                        .hasSize(3)
                        .allMatch(file -> file.length() > 0);
            }
        });
    }

    @Test
    @Tag("slow")
    void noCrashLosesOrDoublesALineOfALaterPass() throws IOException {
        site.on("/", links("/1", "/old")).on("/old", redirect("/2"));
        crawl("dedup.stripes=1", "dedup.expected_urls=10");
        site.on("/1", links("/new"));
        nextPass = RecrawlFilter.all();
        open().close();
        atPoints(
                1,
                () -> assertThat(Pages.in(dir).lines().stream()
                                .skip(4)
                                .map(line -> line.get("change").asString()))
                        .containsExactlyInAnyOrder("same", "same", "same", "changed", "new"));
    }

    @Test
    @Tag("slow")
    void noCrashLosesAPageWhereALoginCopiesAndASecondPassMeet() throws IOException {
        crashBothPasses(new MembersSite(false), 1);
    }

    /** Each recovery starts a browser, so it tries only some of the points. */
    @Test
    @Tag("slow")
    void norWhenThePagesAreRendered() throws IOException {
        Browsers.assumeOne();
        crashBothPasses(new MembersSite(true), 25, "render.mode=auto");
    }

    private void crashBothPasses(MembersSite members, int stride, String... more) throws IOException {
        site.answer("*", members::reply);
        variables.putAll(MembersSite.VARIABLES);
        settings = Stream.of(MembersSite.SETTINGS, List.of(more), List.of("dedup.stripes=1", "dedup.expected_urls=10"))
                .flatMap(List::stream)
                .toArray(String[]::new);
        atPoints(stride, () -> members.check(dir, temp));
        members.publishSecondEdition();
        nextPass = RecrawlFilter.all();
        open().close();
        atPoints(stride, () -> members.check(dir, temp));
    }

    private interface Check {
        void run() throws IOException;
    }

    private void atPoints(int stride, Check check) throws IOException {
        CrashRecorder first = record();
        finish(new Stepper(3, START), () -> {});
        first.crashPoint("exit");
        check.run();
        for (int i = 0; i < first.wrecks.size(); i += stride) {
            Wreck wreck = first.wrecks.get(i);
            PathUtils.deleteDirectory(dir);
            wreck.restoreTo(dir);
            record().recording = false;
            try {
                finish(new Stepper(4, START), () -> {});
                check.run();
            } catch (AssertionError | IOException | RuntimeException e) {
                throw new AssertionError("after a " + wreck.cause() + ": " + e.getMessage(), e);
            }
        }
        System.out.printf(
                "%d crash points, %d distinct directories recovered%n",
                first.points, (first.wrecks.size() + stride - 1) / stride);
    }
}
