package dev.bloomcrawl.feature.render;

import static dev.bloomcrawl.feature.render.RenderTest.app;
import static dev.bloomcrawl.feature.render.RenderTest.script;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cookies, reloads, caching and the clock work as they do for a visitor. */
class AsABrowserTest extends BrowserTestBase {

    @ParameterizedTest
    @CsvSource({"/, location.reload()", "/in, location = '/in'"})
    void aScriptsCookieGoesWithItsNavigation(String target, String navigation) {
        site.answer(
                "*",
                request -> request.header("Cookie").equals("zone=1")
                        ? Reply.html("<p>" + WORDS)
                        : app("document.cookie = 'zone=1; path=/';" + navigation));
        Pages pages = crawl(AUTO, TEXT, "fetch.retries=0");
        assertThat(pages.fields(target, "render_error", "text")).isEqualTo("- " + WORDS);
        assertThat(pages.targets()).doesNotHaveDuplicates();
    }

    @Test
    void aGateThatSetsACookieAndSendsItsVisitorBackIsPassed() {
        site.answer(
                        "/",
                        request -> request.header("Cookie").isEmpty()
                                ? Reply.redirect("/gate")
                                : Reply.html("<p>" + WORDS))
                .on("/gate", app("document.cookie = 'zone=1; path=/'; location = '/'"));
        assertThat(crawl(AUTO, TEXT).fields("/", "status", "text")).isEqualTo("200 " + WORDS);
    }

    @Test
    void aPageThatOnlyReloadsItselfIsAGap() {
        site.on("/", app("document.cookie = 'n' + Math.random() + '=1'; location.reload()"));
        assertThat(crawl(AUTO).fields("/", "render_error")).endsWith("only reloads itself");
        assertThat(site.requests("/")).hasSize(3);
    }

    @Test
    void aNotModifiedMakesACachedScriptFreshAgain() {
        site.on("*", Reply.html("<div id=root></div><script src=/app.js></script>"))
                .on(
                        "/app.js",
                        script(
                                        "const n = +location.pathname.slice(1); root.innerHTML = `<a href=/${Math.min(4, n + 1)}>page ${n}</a>`")
                                .with("ETag", "\"1\"")
                                .with("Cache-Control", "max-age=0"),
                        Reply.status(304).with("Cache-Control", "max-age=3600"));
        assertThat(crawl(AUTO).lines()).hasSize(5);
        assertThat(site.requests("/app.js")).hasSize(2);
    }

    @Test
    void aHeadRequestLearnsAFilesSize() {
        site.on(
                        "/",
                        app(
                                "fetch('/file', {method: 'HEAD'}).then(r => root.append(r.headers.get('Content-Length') + ' bytes'))"))
                .on("/file", Reply.text("12345").thenHangUp());
        assertThat(crawl(AUTO, TEXT, "output.warc=true").fields("/", "text")).isEqualTo("5 bytes");
    }

    @Test
    void eachPageOfATabReadsTheTrueTime() {
        site.on("/", Reply.links("/1", "/2", "/3", "/4", "/5"))
                .on(
                        "*",
                        app(
                                "root.append(Math.max(Date.now(), new Date()) + ' ' + (new Date(5) instanceof Date) + +new Date(5))"));
        Instant start = Instant.now().minusSeconds(1);
        Pages pages = crawl(AUTO, TEXT, "render.tabs=1");
        for (int n = 1; n <= 5; n++) {
            String[] words = pages.fields("/" + n, "text").split(" ", -1);
            assertThat(Instant.ofEpochMilli(Long.parseLong(words[0])))
                    .isBetween(start, Instant.now().plusSeconds(1));
            assertThat(words[1]).isEqualTo("true5");
        }
    }
}
