package dev.bloomcrawl.feature.render;

import static dev.bloomcrawl.feature.render.RenderTest.script;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which pages with text and scripts go through the browser. */
class SamplingTest extends BrowserTestBase {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "document.body.insertAdjacentHTML('beforeend', '<div>We use cookies. <a href=/privacy>Privacy</a></div>')",
                "more.innerHTML = '<a href=#top>' + document.querySelector('h1').textContent + '</a><button>Copy</button>'",
                "more.innerHTML = `<time>${n + 100} days ago</time>`",
                "text.innerHTML = text.textContent.replace(/\\w\\w/g, '<b>$&</b>')",
                "more.innerHTML = `<a href='https://other.test/share?u=${location}'><img></a>`"
            })
    void aSiteWhoseScriptsAddNothingOfItsOwnCostsOnlySamples(String code) {
        serve(60, code);
        Pages pages = crawl(AUTO, TEXT);
        assertThat(site.requests("/ran")).hasSizeBetween(3, 5);
        assertThat(status.totals().get(Count.NOT_SAMPLED))
                .isEqualTo(60 - site.requests("/ran").size());
        assertThat(IntStream.range(0, 60))
                .allMatch(n -> pages.fields("/page/" + n, "text").contains(WORDS));
        assertThat(why("/page/59")).contains("was read without the browser");
    }

    @Test
    void aPriceOrALinkThatAScriptAddsIsFoundOnEveryPage() {
        serve(20, "more.innerHTML = `<a href=/notes/${n}>${n + 100}.50 EUR</a>`");
        Pages pages = crawl(AUTO, TEXT, "output.content=main");
        assertThat(IntStream.range(0, 20))
                .allMatch(n -> pages.fields("/page/" + n, "text").endsWith((n + 100) + ".50 EUR"))
                .allMatch(n -> pages.targets().contains("/notes/" + n));
        assertThat(status.totals().get(Count.NOT_SAMPLED)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"'n < 11 ? \"In stock\" : \"Sold out\"', Sold out", "'\"$\" + 5', $5"})
    void whatScriptsAddToTheMainContentIsNoFurnitureThoughAllSamplesShareIt(String added, String onTheLast) {
        serve(12, "more.append(" + added + ")");
        Pages pages = crawl(AUTO, TEXT, "output.content=main");
        assertThat(pages.lines().stream().filter(line -> line.has("rendered"))).hasSize(12);
        assertThat(pages.fields("/page/11", "text")).endsWith(onTheLast);
        assertThat(recrawl(RecrawlFilter.all()).lines())
                .allMatch(line -> line.path("change").asString().equals("same"));
    }

    @Test
    void aPageWithAScriptOrAnEmptyBoxOfItsOwnIsOfAnotherFamily() {
        serve(30, "if (self.reviews) reviews.append('Five stars')");
        site.on("/page/20", page("/page/20", "<div id=reviews></div>"))
                .on("/page/25", page("/page/25", "<script>more.append('High water at noon')</script>"));
        Pages pages = crawl(AUTO, TEXT, "output.content=main");
        assertThat(pages.fields("/page/20", "text")).endsWith("Five stars");
        assertThat(pages.fields("/page/25", "text")).endsWith("High water at noon");
    }

    @Test
    void aLateGainBringsTheLinksOfEarlierPagesEvenAfterAStopAndARecrawlTheirText() {
        serve(20, "if (n > 7) more.innerHTML = `<a href=/notes/${n}>Notes on ${n + 100}</a>`");
        crawl(AUTO, TEXT, "output.content=main", "threads=1", "limits.max_pages=18");
        Pages pages = resume("limits.max_pages=1000");
        assertThat(pages.targets())
                .doesNotHaveDuplicates()
                .filteredOn(url -> url.startsWith("/notes/"))
                .hasSize(12);
        assertThat(status.totals().get(Count.RENDERED_TOO_LATE)).isEqualTo(7);
        assertThat(recrawl(RecrawlFilter.all()).fields("/page/9", "text")).endsWith("Notes on 109");
        assertThat(status.totals().get(Count.RENDERED_TOO_LATE)).isZero();
    }

    @Test
    void aRecrawlSamplesAgainAndAsksForTheRestOnlyIfTheyHaveChanged() {
        serve(12, "");
        crawl(AUTO, TEXT);
        Pages again = recrawl(RecrawlFilter.all());
        assertThat(again.lines())
                .allMatch(line -> line.path("change").asString().equals("same"));
        assertThat(again.lines().stream().filter(line -> line.path("status").asInt() == 304))
                .hasSize(9);
        assertThat(site.requests("/ran")).hasSize(6);
        assertThat(status.totals().get(Count.NOT_SAMPLED)).isEqualTo(9);
    }

    @Test
    void aScriptThatWipesThePageLeavesTheServersText() {
        serve(1, "document.body.innerHTML = '<h2>Application error: a client-side exception has occurred</h2>'");
        assertThat(crawl(AUTO, TEXT).fields("/page/0", "render_error", "text"))
                .startsWith("it stayed at its placeholder")
                .contains(WORDS);
    }

    private void serve(int pages, String code) {
        site.on(
                        "/",
                        Reply.links(IntStream.range(0, pages)
                                .mapToObj(n -> "/page/" + n)
                                .toArray(String[]::new)))
                .on(
                        "/app.js",
                        script("const n = +location.pathname.slice(6); fetch('/ran', {method: 'POST'}); " + code))
                .answer(
                        "*",
                        request -> !request.target().startsWith("/page/")
                                ? Reply.links()
                                : request.header("If-None-Match").isEmpty()
                                        ? page(request.target(), "")
                                        : Reply.status(304));
    }

    private static Reply page(String target, String extra) {
        return Reply.html("<main><h1>Port " + target + "</h1><p id=text>" + WORDS + "</p><div id=more></div>" + extra
                        + "</main><script src=/app.js></script>")
                .with("ETag", "\"1\"");
    }
}
