package dev.bloomcrawl.job.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class EmptyCrawlsTest extends CrawlTestBase {
    @Test
    void theCorrectedCommandTakesTheDirectoryAndNothingIsLost() throws IOException {
        site.on("/typo", Reply.status(404)).on("/tpyo", Reply.status(404));
        start("/typo");
        Path notes = Files.writeString(dir.resolve("notes.txt"), "mine");
        start("/tpyo");
        start("/");
        assertThat(Pages.in(dir).targets()).containsExactly("/");
        assertThat(Pages.in(dir.resolve("earlier-crawl-1")).targets()).containsExactly("/typo");
        assertThat(Pages.in(dir.resolve("earlier-crawl-2")).targets()).containsExactly("/tpyo");
        assertThat(dir.resolve("earlier-crawl-1/warc")).isNotEmptyDirectory();
        assertThat(notes).hasContent("mine");
        assertThat(warnings.text()).contains("earlier-crawl-1");
        assertThatThrownBy(() -> start("/other")).hasMessageContaining("already holds a crawl");
    }

    @Test
    void aCrawlThatAnOutageParkedCanStillBeResumed() {
        site.on("/robots.txt", Reply.status(503));
        start("/first");
        assertThat(status.parked().count()).isEqualTo(1);
        site.on("/robots.txt", Reply.status(404));
        start("/second");
        try (OpenCrawl open = OpenCrawl.resume(new CrawlDirectory(dir.resolve("earlier-crawl-1")), saved -> saved)) {
            open.crawl().run();
        }
        assertThat(Pages.in(dir.resolve("earlier-crawl-1")).targets()).containsExactly("/first");
        assertThat(Pages.in(dir).targets()).containsExactly("/second");
    }

    @Test
    void aCrawlThatWasOnlyStoppedKeepsItsDirectory() {
        Crawl stopped = create();
        stopped.stop();
        run(stopped);
        assertThatThrownBy(() -> start("/")).hasMessageContaining("already holds a crawl");
    }

    @Test
    void aCrawlWhosePagesHaveGoneSinceKeepsItsDirectory() {
        site.on("/", Reply.links(), Reply.status(404));
        crawl();
        recrawl(RecrawlFilter.all());
        assertThatThrownBy(() -> start("/")).hasMessageContaining("already holds a crawl");
    }

    @Test
    void aUsersFileAmongTheOutputsStaysWhereItIs() throws IOException {
        site.on("/typo", Reply.status(404));
        start("/typo");
        Path mine = Files.writeString(
                Files.createDirectories(dir.resolve("markdown")).resolve("mine.md"), "mine");
        assertThatThrownBy(() -> start("/")).hasMessageContaining("mine.md");
        assertThat(mine).hasContent("mine");
        assertThat(Pages.in(dir).targets()).containsExactly("/typo");
    }

    private void start(String target) {
        try (OpenCrawl open = OpenCrawl.start(
                defaults -> defaults.seeds(List.of(site.url(target)), null)
                        .set("output.warc=true")
                        .set("fetch.retries=0")
                        .set("fetch.outage_wait=0")
                        .set("politeness.delay=0")
                        .outputDir(dir),
                OpenCrawl.IfExists.REPLACE_IF_EMPTY,
                null,
                Hooks.NONE)) {
            status = open.crawl().run();
        }
    }
}
