package dev.bloomcrawl.feature.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.job.engine.UrlExplanation;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.testing.Archive;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a page's line holds once a real browser has run it. */
@Tag("slow")
public class RenderTest extends CrawlTestBase {
    private static final String WORDS =
            "The tide comes in twice a day. ".repeat(10).strip();
    private static final String ALWAYS = "render.mode=always";

    @BeforeAll
    static void needsABrowser() {
        Browsers.assumeOne();
    }

    @Test
    void contentLinksAndTheCallbacksDocumentComeAfterFetchesAndTimers() throws IOException {
        site.on(
                        "/",
                        app(
                                "setTimeout(async () => { const r = await fetch('/api', {method: 'POST', body: 'query'}); document.title = 'Tides'; root.innerHTML = await r.text() + '<a href=/next>n</a>'; }, 3000)"))
                .on("/api", Reply.text("<h1>Tides</h1><p>" + WORDS + "</p>"))
                .on("/next", Reply.html("<p>" + WORDS + "<script src=/unused.js></script>"));
        List<String> headings = new CopyOnWriteArrayList<>();
        hooks = new Hooks(page -> headings.addAll(page.document().select("h1").eachText()), null);
        Pages pages = crawl("render.mode=auto", "output.markdown=true", "output.extract={h: h1}", "output.warc=true");
        assertThat(pages.fields("/", "rendered", "title", "markdown"))
                .startsWith("true Tides # Tides")
                .contains(WORDS);
        assertThat(pages.of("/").at("/fields/h").asString()).isEqualTo("Tides");
        assertThat(pages.fields("/next", "rendered")).isEqualTo("-");
        assertThat(headings).containsExactly("Tides");
        assertThat(site.asked()).containsExactly("/", "/api", "/next", "/unused.js");
        assertThat(Archive.in(dir).urls("response")).contains("http://a.test/api");
    }

    @Test
    void shadowRootsFramesOfAnimationWorkersAndStorageAreWaitedFor() {
        site.on("/", Reply.links("/shadow", "/frame", "/worker", "/storage"))
                .on(
                        "/shadow",
                        app(
                                "root.innerHTML = '<b>slotted</b>'; root.attachShadow({mode: 'open'}).innerHTML = '<p>inside <slot></slot> <a href=/deep>d</a></p>'"))
                .on("/frame", app("requestAnimationFrame(() => requestAnimationFrame(() => root.append('drawn')))"))
                .on("/worker", app("new Worker('/w.js').onmessage = e => root.append(e.data)"))
                .on("/w.js", script("fetch('/word').then(r => r.text()).then(postMessage)"))
                .on("/word", Reply.text("worked"))
                .on("/storage", app("indexedDB.open('d').onsuccess = () => root.append('stored')"));
        Pages pages = crawl("render.mode=auto", "output.text=true");
        assertThat(Stream.of("/shadow", "/frame", "/worker", "/storage").map(target -> pages.fields(target, "text")))
                .containsExactly("inside slotted d", "drawn", "worked", "stored");
        assertThat(pages.targets()).contains("/deep");
    }

    @Test
    void routesAreUrlsOfTheirOwnAndHeadingsAreNot() throws IOException {
        site.on(
                "/",
                app(
                        "root.innerHTML = `<h2 id=top>at ${location.hash}</h2><a href='#/'>h</a><a href='#/a?id=top'>a</a><a href='#/a'>a</a><a href='#!b?id=7'>b</a><a href='#top'>t</a>`"));
        Pages pages = crawl("http://a.test/#/start", "render.mode=auto", "output.text=true");
        assertThat(pages.targets()).containsExactly("/", "/#!b?id=7", "/#/a", "/#/start");
        assertThat(pages.fields("/#/a", "text")).startsWith("at #/a");
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), Map.of())) {
            assertThat(UrlExplanation.of(records, "http://a.test/#/b").get(0)).startsWith("not seen");
        }
    }

    @Test
    void aNavigationOrAPopUpIsALink() {
        site.on("/", app("open('/popup'); root.append('stays'); setTimeout(() => location.href = '/moved', 100)"));
        Pages pages = crawl("render.mode=auto", "output.text=true");
        assertThat(pages.targets()).containsExactly("/", "/moved", "/popup");
        assertThat(pages.fields("/", "text")).isEqualTo("stays");
        assertThat(site.asked()).doesNotHaveDuplicates();
    }

    @Test
    void itWaitsForASelectorScrollsToTheEndAndTakesAPicture() throws IOException {
        site.on(
                "/",
                app(
                        "setTimeout(() => root.id = 'late', 20000); let n = 0; const more = () => document.body.insertAdjacentHTML('beforeend', `<p style=height:900px>item ${++n}`);"
                                + "more(); onscroll = () => n < 4 && scrollY + innerHeight > document.body.scrollHeight - 50 && more()"));
        Pages pages = crawl(
                ALWAYS, "render.wait_for=#late", "render.scroll=true", "render.screenshots=true", "output.text=true");
        assertThat(pages.fields("/", "render_error", "screenshot", "text"))
                .startsWith("- screenshots/a.test/index.png")
                .endsWith("item 4");
        assertThat(javax.imageio.ImageIO.read(
                                dir.resolve("screenshots/a.test/index.png").toFile())
                        .getHeight())
                .isGreaterThan(3600);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for (;;);",
                "fetch('/stream')",
                "const all = []; for (;;) all.push(new Array(1e6).fill(1.5))",
                "const all = []; for (;;) all.push(new Uint8Array(1e8).fill(1)); ",
                "for (;;) alert(1)"
            })
    void aPageThatNeverSettlesIsMarkedAndTheNextIsRendered(String mischief) {
        site.on(
                        "/",
                        Reply.html(
                                "<title>Server</title><a href=/next>n</a><div id=root></div><script>onerror = () => { for (;;); }; "
                                        + mischief + "</script>"))
                .on("/stream", (request, out) -> Thread.sleep(60_000));
        Pages pages = crawl(ALWAYS, "render.timeout=2s", "render.tabs=1");
        assertThat(pages.fields("/", "title", "render_error"))
                .matches("Server (the page did not|the browser|it stayed empty).*");
        assertThat(pages.fields("/next", "rendered")).isEqualTo("true");
    }

    @Test
    void aPageWhoseDataFailsIsTriedAgainAndIfItStaysEmptySaysWhy() {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /no"))
                .on("/", Reply.links("/flaky", "/blocked"))
                .on("/flaky", app("fetch('/api').then(r => r.text()).then(t => root.append(t))"))
                .on("/api", Reply.status(502), Reply.text("came"))
                .on("/blocked", app("fetch('/no')"));
        Pages pages = crawl("render.mode=auto", "output.text=true");
        assertThat(pages.fields("/flaky", "text", "attempts")).isEqualTo("came 2");
        assertThat(pages.fields("/blocked", "render_error")).contains("/no is disallowed by robots.txt");
    }

    @Test
    void sharedScriptsAreCachedAsTheirHeadersSay() {
        site.on("/", Reply.links("/1", "/2", "/3"))
                .on(
                        "*",
                        Reply.html(
                                "<script src=/plain.js></script><script src=/never.js></script><script src=/check.js></script>"))
                .on("/plain.js", script(""))
                .on("/never.js", script("").with("Cache-Control", "no-store"))
                .on(
                        "/check.js",
                        script("document.title = 'ran'")
                                .with("Cache-Control", "no-cache")
                                .with("ETag", "\"1\""),
                        Reply.status(304));
        Pages pages = crawl("render.mode=auto");
        assertThat(Stream.of("/plain.js", "/never.js", "/check.js")
                        .map(target -> site.requests(target).size()))
                .containsExactly(1, 3, 3);
        assertThat(Stream.of("/1", "/2", "/3").map(target -> pages.fields(target, "title")))
                .containsOnly("ran");
    }

    @Test
    void aRecrawlWithRenderingReadsTheShellsThatTheFirstPassCounted() {
        site.on("/", app("root.append('built')").with("ETag", "\"1\""));
        crawl("output.text=true");
        assertThat(status.totals().get(Totals.Count.SHELLS)).isEqualTo(1);
        assertThat(recrawl(RecrawlFilter.all(), "render.mode=auto").fields("/", "text"))
                .isEqualTo("built");
        assertThat(recrawl(RecrawlFilter.all()).fields("/", "change")).isEqualTo("same");
        assertThat(site.requests("/"))
                .allMatch(request -> request.header("If-None-Match").isEmpty());
    }

    @Test
    void aBrowserThatDiesIsStartedAgainAndLeavesNothingBehind() {
        site.on("/", app("fetch('/kill').then(() => root.append('survived'))"))
                .on("/kill", (request, out) -> browsers().forEach(ProcessHandle::destroyForcibly), Reply.text(""));
        assertThat(crawl(ALWAYS, "output.text=true").fields("/", "text")).isEqualTo("survived");
        assertThat(browsers()).isEmpty();
    }

    /** Such a browser answers with errors for a while before it is gone. */
    @Test
    void aBrowserThatIsAskedToQuitSpoilsNoPage() {
        site.on("/", Reply.links(IntStream.range(0, 24).mapToObj(n -> "/" + n).toArray(String[]::new)))
                .on("*", app("root.append('shown')"))
                .answer("/12", request -> {
                    browsers()
                            .filter(process ->
                                    !process.info().commandLine().orElse("").contains("--type="))
                            .forEach(ProcessHandle::destroy);
                    return app("root.append('shown')");
                });
        assertThat(crawl(ALWAYS).lines()).hasSize(25).noneMatch(line -> line.has("render_error"));
    }

    @Test
    void aMissingBrowserIsRefusedBeforeAnythingIsWritten() {
        assertThatThrownBy(() -> crawl(ALWAYS, "render.browser=/no/such/browser"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("/no/such/browser");
        assertThat(dir).doesNotExist();
    }

    private static Stream<ProcessHandle> browsers() {
        return ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().command().orElse("").contains("chrom"));
    }

    public static Reply app(String script) {
        return Reply.html("<!doctype html><div id=root></div><script>const root = document.getElementById('root');"
                + script + "</script>");
    }

    static Reply script(String code) {
        return Reply.bytes("text/javascript", code.getBytes(UTF_8));
    }
}
