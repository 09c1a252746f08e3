package dev.bloomcrawl.pipeline;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.testing.Archive;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RecrawlTest extends CrawlTestBase {
    private static final String DATE = "Tue, 01 Dec 2026 09:00:00 GMT";

    @Test
    void eachLineSaysWhatChanged() throws Exception {
        site.on("/", links("/tagged", "/dated", "/plain", "/edited", "/removed", "/moved", "/missing"))
                .answer(
                        "/tagged",
                        request -> request.header("If-None-Match").equals("\"1\"")
                                ? Reply.status(304)
                                : links("/behind").with("ETag", "\"1\""))
                .answer(
                        "/dated",
                        request -> request.header("If-Modified-Since").equals(DATE)
                                ? Reply.status(304)
                                : links().with("Last-Modified", DATE))
                .on("/edited", links(), links("/fresh"))
                .on("/removed", links(), Reply.status(410))
                .on("/missing", Reply.status(404))
                .on("/moved", redirect("/plain"), redirect("/dated"));
        assertThat(crawl("output.warc=true").fields("/", "pass", "change")).isEqualTo("- -");

        assertThat(changes(recrawl(RecrawlFilter.all())))
                .containsExactlyInAnyOrder(
                        "/ 2 200 same",
                        "/tagged 2 304 same",
                        "/behind 2 200 same",
                        "/dated 2 304 same",
                        "/plain 2 200 same",
                        "/edited 2 200 changed",
                        "/fresh 2 200 new",
                        "/removed 2 410 gone",
                        "/moved 2 302 changed",
                        "/missing 2 404 same");
        assertThat(changes(recrawl(RecrawlFilter.all())))
                .hasSize(10)
                .allMatch(line -> line.endsWith("same"))
                .contains("/tagged 3 304 same");
        assertThat(Archive.in(dir).urls("revisit")).hasSize(4);
        Archive.validate(dir);
    }

    @Test
    void aNewOutputMakesRequestsUnconditional() {
        site.answer(
                "/",
                request -> request.header("If-None-Match").isEmpty()
                        ? Reply.html("<p>a").with("ETag", "x")
                        : Reply.status(304));
        crawl();
        assertThat(recrawl(RecrawlFilter.all(), "output.text=true").fields("/", "status", "change", "text"))
                .isEqualTo("200 same a");
    }

    @Test
    void aSelectionAsksOnlyForItsUrls() {
        site.on("/", links("/a1", "/a2", "/b")).on("/b", Reply.status(404), links("/c"));
        crawl();
        assertThat(recrawl(new RecrawlFilter(Pattern.compile("/a\\d"), Instant.MAX, false, RecrawlFilter.Mode.FULL))
                        .targets())
                .containsExactlyInAnyOrder("/a1", "/a2");
        assertThat(recrawl(new RecrawlFilter(Pattern.compile(""), Instant.EPOCH, false, RecrawlFilter.Mode.FULL))
                        .targets())
                .isEmpty();
        assertThat(changes(recrawl(new RecrawlFilter(Pattern.compile(""), Instant.MAX, true, RecrawlFilter.Mode.FULL))))
                .containsExactlyInAnyOrder("/b 4 200 changed", "/c 4 200 new");
    }

    @Test
    void aPassIsResumedAndMustEndBeforeTheNext() {
        site.tree(100, 0);
        crawl();
        assertThat(recrawl(RecrawlFilter.all(), "limits.max_pages=30").lines()).hasSize(30);
        assertThat(resume("limits.max_pages=").lines()).hasSize(200);

        nextPass = RecrawlFilter.all();
        open().close();
        assertThatThrownBy(() -> recrawl(RecrawlFilter.all()))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("resume");
        assertThat(resume().lines()).hasSize(300);
        assertThat(site.asked()).hasSize(300);
    }

    @Test
    void sitemapsAndRobotsAreReadAnew() {
        site.on(
                        "/robots.txt",
                        Reply.text("User-agent: *\nDisallow: /later\nSitemap: /map.txt"),
                        Reply.text("Sitemap: /map.txt"))
                .on("/", links("/later"))
                .on("/map.txt", Reply.text("http://a.test/1"), Reply.text("http://a.test/1\nhttp://a.test/2"));
        crawl();
        assertThat(changes(recrawl(RecrawlFilter.all())))
                .containsExactlyInAnyOrder("/ 2 200 same", "/1 2 200 same", "/2 2 200 new", "/later 2 200 new");
    }

    private static List<String> changes(Pages pages) {
        return pages.targets().stream()
                .map(target -> target + " " + pages.fields(target, "pass", "status", "change"))
                .toList();
    }
}
