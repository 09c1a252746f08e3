package dev.bloomcrawl.feature.render;

import static dev.bloomcrawl.feature.render.RenderTest.app;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A page that stays empty says why, and one that is built is kept whatever it still waits for. */
class UnfinishedPagesTest extends BrowserTestBase {

    private static final String SHOW = "root.innerHTML = '<p>" + WORDS + "</p><a href=/next>next</a>';";

    @Test
    void eachEmptyPageNamesItsCause() {
        site.on("/", Reply.links("/script", "/data", "/stream", "/socket", "/throws", "/spinner", "/short", "/moves"))
                .on(
                        "/script",
                        Reply.html("<div><a href=/>Home</a></div><div id=root></div><script src=/gone.js></script>"))
                .on("/gone.js", Reply.status(404))
                .on("/data", app("root.append('Wird geladen…'); fetch('/api?token=t')"))
                .on("/api?token=t", Reply.status(403))
                .on("/stream", app("root.append('Connecting'); new EventSource('/events')"))
                .on("/socket", app("root.append('Connecting'); new WebSocket('ws://a.test/live?token=t')"))
                .on("/throws", app("null.secret"))
                .on("/spinner", app("root.innerHTML = '<h1>Boats</h1><div class=spinner style=height:9px></div>'"))
                .on("/short", app("root.append('Loading ramps are closed')"))
                .on("/moves", app("location = '/short'"));
        Pages pages = crawl(AUTO);
        assertThat(Stream.of("/script", "/data", "/stream", "/socket", "/throws", "/spinner", "/short", "/moves")
                        .map(target -> pages.fields(target, "render_error")))
                .containsExactly(
                        "it stayed empty, and http://a.test/gone.js is unavailable (HTTP 404)",
                        "it stayed at its placeholder, and http://a.test/api is denied (HTTP 403)",
                        "it stayed at its placeholder, and http://a.test/events is an event stream, which the crawler does not open",
                        "it stayed at its placeholder, and ws://a.test/live is a WebSocket, which the crawler does not open",
                        "it stayed empty, and a script threw TypeError in http://a.test/throws",
                        "it stayed at its placeholder, though no request failed",
                        "-",
                        "-");
    }

    @Test
    void aShortPageIsWholeAndACookieBannerIsNoContent() {
        site.on("/", Reply.links("/contact", "/menu", "/upload", "/banner"))
                .on(
                        "/contact",
                        Reply.html(
                                "<h1>Loading</h1><a href=/>Call us</a><script>ga()</script><script src=/gone.js></script>"))
                .on("/gone.js", Reply.status(404))
                .on("/menu", Reply.html("<nav><a href=/>Home</a></nav><script></script>"))
                .on("/upload", app("root.innerHTML = 'Send it<div class=uploader style=height:9px></div>'"))
                .on(
                        "/banner",
                        app("root.innerHTML = '<p>Loading</p><div style=position:fixed>We use cookies. " + WORDS
                                + "</div>'"));
        Pages pages = crawl(AUTO);
        assertThat(Stream.of("/contact", "/menu", "/upload", "/banner")
                        .map(target -> pages.fields(target, "render_error")))
                .containsExactly("-", "-", "-", "it stayed at its placeholder, though no request failed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NOW",
                "setTimeout(() => { NOW }, 500)",
                "setTimeout(() => fetch('/api').then(() => { NOW }), 500)"
            })
    void aLongPollCostsNoPageThoughItHoldsTheHostsOnlySlot(String build) {
        site.on(
                        "/",
                        app("root.append('Loading'); (function poll() { fetch('/poll').finally(poll) })();"
                                + build.replace("NOW", SHOW)))
                .on("/poll", (request, out) -> Thread.sleep(60_000));
        Pages pages = crawl(AUTO, TEXT, "render.timeout=6s", "politeness.per_host=1");
        assertThat(pages.fields("/", "render_error", "text")).startsWith("- " + WORDS);
        assertThat(pages.targets()).contains("/next");
        assertThat(why("/")).contains("/poll is still unanswered");
        assertThat(site.requests("/poll")).hasSize(1);
    }

    @Test
    void aSlowAnswerIsWaitedForAndOneThatStopsComingKeepsTheEarlierContent() {
        site.on("/", app(SHOW + "fetch('/slow').then(() => root.append('High water'))"))
                .on(
                        "/slow",
                        (request, out) -> {
                            Thread.sleep(2500);
                            Reply.text("").handle(request, out);
                        },
                        (request, out) -> Thread.sleep(60_000));
        assertThat(crawl(AUTO, TEXT, "render.timeout=6s", "output.content=body").fields("/", "text"))
                .endsWith("High water");
        assertThat(recrawl(RecrawlFilter.all()).fields("/", "render_error")).endsWith("/slow is still unanswered");
        assertThat(status.totals().get(Count.STALE)).isEqualTo(1);
    }

    @Test
    void whatWasBuiltBeforeAScriptHangsIsKeptAndMarked() {
        site.on("/", app(SHOW + "setTimeout(() => { for (;;); })"));
        Pages pages = crawl(AUTO, TEXT, "render.timeout=2s");
        assertThat(pages.fields("/", "render_error", "text"))
                .startsWith("the page did not settle")
                .contains(WORDS);
        assertThat(pages.targets()).contains("/next");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anotherSiteThatIsSilentOrWantsLongPausesHoldsNoPage(boolean silent) {
        site.answer(
                        "/robots.txt",
                        request -> Reply.text(
                                request.host().equals("slow.test") && !silent ? "User-agent: *\nCrawl-delay: 600" : ""))
                .on("/widget.js", (request, out) -> Thread.sleep(60_000))
                .on(
                        "/",
                        Reply.html("<script src=http://slow.test/widget.js></script><div id=root></div><script>" + SHOW
                                + "</script>"));
        assertThat(crawl(AUTO, TEXT, "render.timeout=6s").fields("/", "render_error", "text"))
                .startsWith("- " + WORDS);
        assertThat(why("/")).contains("slow.test/widget.js");
        assertThat(site.requests("/widget.js")).hasSize(silent ? 1 : 0);
    }

    @Test
    void whatAStyleSheetHidesIsNoContentUnlessAControlOpensIt() {
        site.on(
                        "/",
                        app(
                                "root.innerHTML = `<link rel=stylesheet href=/s.css><p>" + WORDS
                                        + "</p><p class=off>Thanks for your order</p>"
                                        + "<p class=fades>Fades in</p><h3 class=q>Why?</h3><p class=off>The moon</p><h3><button aria-expanded=false>When?</button></h3><p style=display:none>At noon</p>`"))
                .on(
                        "/s.css",
                        Reply.bytes(
                                "text/css",
                                ".off{display:none} .fades{visibility:hidden} .q{cursor:pointer}".getBytes(UTF_8)));
        assertThat(crawl(AUTO, TEXT, "output.content=body").fields("/", "text"))
                .contains("Fades in", "The moon", "At noon")
                .doesNotContain("Thanks");
    }

    @Test
    void aScreenshotThatIsTooTallOrTooLargeIsCutAndItsPageIsKept() {
        site.on("/", Reply.links("/tall", "/noise"))
                .on("/tall", Reply.html("<p style=height:9000px>Tall"))
                .on("/noise", app("""
                        root.innerHTML = '<p>Noise</p><canvas id=c width=1200 height=7000></canvas>';
                        const pixels = new ImageData(1200, 7000);
                        for (let i = 0; i < pixels.data.length; i++) pixels.data[i] = i % 4 == 3 ? 255 : Math.random() * 256;
                        c.getContext('2d').putImageData(pixels, 0, 0)"""));
        Pages pages = crawl(AUTO, TEXT, "render.screenshots=true", "render.timeout=150s");
        assertThat(Stream.of("/", "/tall", "/noise")
                        .map(target -> pages.fields(target, "screenshot_truncated", "render_error")))
                .containsExactly("- -", "true -", "true -");
        assertThat(pages.fields("/noise", "text", "screenshot")).isEqualTo("Noise screenshots/a.test/noise.png");
    }
}
