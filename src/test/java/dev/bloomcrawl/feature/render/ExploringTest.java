package dev.bloomcrawl.feature.render;

import static dev.bloomcrawl.feature.render.RenderTest.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is pressed and scrolled, and what is kept of it. */
class ExploringTest extends BrowserTestBase {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<button id=more>Load more</button>",
                "<button id=more><span aria-hidden=true>expand_more</span>Show more (5 of 20)</button>",
                "<a id=more href=#><i></i> Weitere Boote anzeigen ›</a>",
                "<div id=more style=cursor:pointer><span>Показать ещё</span></div>",
                "<form><input id=more type=button value=もっと見る></form>"
            })
    void whatSaysThatItShowsMoreIsPressedToItsEnd(String button) {
        site.on("/", list(button, "+="));
        Pages pages = crawl(AUTO, TEXT);
        assertThat(boatsIn(pages)).hasSize(20);
        assertThat(pages.fields("/", "truncated", "text")).startsWith("- ").contains("Boat 0", "Boat 19");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<button id=more>Buy more</button>",
                "<button id=more>More</button>",
                "<button id=more>See all and subscribe</button>",
                "<button id=more>Show more ($1)</button>",
                "<button id=more>Show more like this</button>",
                "<button id=more aria-haspopup=true>Show more</button>",
                "<form><button id=more>Load more</button></form>",
                "<a id=more href=/page2>Load more</a>"
            })
    void nothingElseIsPressedUnasked(String button) {
        site.on("/", list(button, "+="));
        assertThat(boatsIn(crawl(AUTO))).hasSize(5);
    }

    @Test
    void aNamedButtonTurnsPagesAndEachRowIsKeptOnceAndInOrder() {
        site.on("/", list("<span id=more>›</span>", "="));
        Pages pages = crawl(AUTO, TEXT, "render.click=#more", "output.content=main");
        assertThat(boatsIn(pages)).hasSize(20);
        assertThat(pages.fields("/", "text").lines().filter(line -> line.contains("Boat")))
                .containsExactlyElementsOf(IntStream.range(0, 20)
                        .mapToObj(n -> "Boat " + n + " In stock")
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`<table>${[0, 1, 2].map(i => `<tr><td>Boat ${3 * n + i}.<td>${['oak', 'ash', 'elm'][i]}<td>${i} m`).join('')}</table>`",
                "[0, 1, 2].map(i => `<h2>Boat ${3 * n + i}.</h2>`).join('')",
                "`<h2>Part ${'ABC'[n]}</h2><p>All that the harbour knows of Boat ${3 * n}. Boat ${3 * n + 1}. Boat ${3 * n + 2}.</p>`"
            })
    void aPagerKeepsWhatItReplacesWhateverItsShape(String rows) {
        site.on(
                "/",
                app(
                        "let n = 0; root.innerHTML = '<div id=rows></div><p class=pager><button id=back>‹</button><button id=on>›</button></p>';"
                                + "const draw = () => { rows.innerHTML = " + rows
                                + "; back.disabled = n == 0; on.disabled = n == 2 };"
                                + "back.onclick = () => draw(n--); on.onclick = () => draw(n++); draw()"));
        String text = crawl(AUTO, TEXT, "render.click=.pager button", "output.content=body")
                .fields("/", "text");
        assertThat(text)
                .containsSubsequence(
                        IntStream.range(0, 9).mapToObj(n -> "Boat " + n + ".").toList())
                .containsOnlyOnce("Boat 4.");
    }

    @Test
    void whatAPressCannotGetOrMayNotTryIsAGap() {
        site.on("/", Reply.links("/denied", "/form", "/faq"))
                .on("/denied", list("<button id=more>Load more</button>", "+="))
                .on("/api?from=5", Reply.status(403))
                .on("/form", list("<form><button id=more>Load more</button></form>", "+="))
                .on(
                        "/faq",
                        app(
                                "root.innerHTML = '<h1>Help</h1><button aria-expanded=false>When is high water?</button>'"));
        assertThat(crawl(AUTO, "render.click=.typo").fields("/denied", "render_error"))
                .startsWith("it has more to show, but");
        assertThat(status.totals().get(Count.NOT_PRESSED)).isEqualTo(2);
        assertThat(status.totals().get(Count.CLICK_MISSES)).isEqualTo(3);
    }

    @Test
    void whileSignedInOnlyANamedButtonIsPressed() {
        site.on("/", list("<button id=more>Load more</button>", "+="));
        variables.put("TOKEN", "x");
        assertThat(boatsIn(crawl(AUTO, "fetch.auth=[{origin: \"http://a.test\", bearer: '${TOKEN}'}]")))
                .hasSize(5);
        assertThat(why("/")).contains("render.click");
        assertThat(boatsIn(recrawl(RecrawlFilter.all(), "render.click=#more"))).hasSize(20);
        assertThat(status.totals().get(Count.NOT_PRESSED)).isZero();
    }

    @Test
    void anEndlessButtonEndsWithinTheTimeoutThoughItsRequestsWaitForPoliteness() {
        site.on(
                "/",
                app("let n = 0; root.innerHTML = '<p id=p></p><button id=b>Show more</button>';"
                        + "b.onclick = () => fetch('/more?' + n).then(() => p.append(' wave' + n++))"));
        Pages pages = crawl(AUTO, TEXT, "render.timeout=6s", "politeness.delay=300ms");
        assertThat(pages.fields("/", "truncated", "render_error", "text")).startsWith("true - wave0");
        assertThat(site.asked()).hasSizeLessThan(22);
    }

    @Test
    void aToggleIsLeftOpenAndADeadButtonBesideAClockIsGivenUp() {
        site.on(
                "/",
                app(
                        "root.innerHTML = '<p>Tides <b id=clock>0</b></p><p id=rest hidden>The rest</p><button id=b>Read more</button>"
                                + "<p>Ports <button>Show all</button></p>'; b.onclick = () => rest.hidden = !rest.hidden;"
                                + "let t = 0; setInterval(() => clock.textContent = ++t, 1000)"));
        assertThat(crawl(AUTO, TEXT, "output.content=body").fields("/", "truncated", "text"))
                .startsWith("- ")
                .contains("The rest");
    }

    @ParameterizedTest
    @CsvSource({"onpopstate = draw, -, 3", "0, true, 1"})
    void aPressThatOpensAnotherRouteIsALink(String goingBack, String truncated, int found) {
        site.on(
                "*",
                app("function draw() { root.innerHTML = location.pathname != '/' ? 'One boat' : [0, 1, 2].map(n => "
                        + "`<p>Card ${n} <button onclick=\"history.pushState(0, '', '/boat/${n}'); draw()\">See more</button></p>`).join('') }"
                        + "draw(); " + goingBack));
        Pages pages = crawl(AUTO, TEXT, "output.content=body");
        assertThat(pages.fields("/", "truncated", "text"))
                .startsWith(truncated + " Card 0")
                .doesNotContain("One boat");
        assertThat(boatsIn(pages)).hasSize(found);
    }

    @Test
    void aListThatReusesItsRowsIsNamedAsAGapAndReadWholeWithScrolling() {
        site.on("/", app("""
                root.innerHTML = '<div id=box style="height:400px;overflow:auto"><div id=rows style="height:3000px;position:relative">'
                    + '<a style=position:absolute></a>'.repeat(10);
                box.onscroll = () => [...rows.children].forEach((row, i) => {
                  const n = Math.min(50, Math.floor(box.scrollTop / 50)) + i;
                  Object.assign(row, {href: '/boat/' + n, textContent: `Boat ${n}.`}).style.top = n * 50 + 'px';
                });
                box.onscroll()"""));
        assertThat(boatsIn(crawl(AUTO, TEXT, "output.content=body"))).hasSize(10);
        assertThat(why("/")).contains("render.scroll");
        Pages again = recrawl(RecrawlFilter.all(), "render.scroll=true");
        assertThat(boatsIn(again)).hasSize(60);
        assertThat(IntStream.range(0, 60))
                .allSatisfy(n -> assertThat(again.fields("/", "text")).containsOnlyOnce("Boat " + n + "."));
        assertThat(status.totals().get(Count.NOT_SCROLLED)).isZero();
    }

    /** Five of twenty boats at a time. */
    private static Reply list(String button, String step) {
        return Reply.html(
                "<meta charset=utf-8><main><h1>Harbour</h1><ul id=list></ul>" + button + "</main><script>let at = 0;"
                        + "async function load(event) { event?.preventDefault(); await fetch('/api?from=' + at);"
                        + "list.innerHTML " + step
                        + " [0, 1, 2, 3, 4].map(n => `<li><a href=/boat/${at + n}>Boat ${at + n}</a> <i>In stock</i>`).join('');"
                        + "if ((at += 5) == 20) more.remove() } more.onclick = load; load()</script>");
    }

    private static List<String> boatsIn(Pages pages) {
        return pages.targets().stream()
                .filter(target -> target.startsWith("/boat/"))
                .toList();
    }
}
