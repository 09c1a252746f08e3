package dev.bloomcrawl.feature.copies;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.output.monitor.StatusJson;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies are marked, idle URLs are held back, and no real page is lost to either. */
class DuplicatePagesTest extends CrawlTestBase {
    private static final String MARK = "dedup.pages=mark";
    private static final String SKIP = "dedup.pages=skip";
    private static final List<String> SWITCHES = List.of("print", "grid", "wide", "dark", "lite");

    @Test
    void aCopyNamesTheOriginalAndNeverAnotherCopy() {
        site.on("/", Reply.links("/a"))
                .on("/a", page("Tides", Prose.of(1, 300) + "<p>Printed at 10:01", "/b"))
                .on("/b", page("Tides", Prose.of(1, 300) + "<p>Printed at 10:02", "/c"))
                .on("/c", page("Tides", Prose.of(1, 300) + "<p>Printed at 10:02", "/other"))
                .on("/other", page("Tides", Prose.of(1, 200) + Prose.of(2, 100)));
        Pages pages = crawl(MARK, "output.text=true");
        assertThat(Stream.of("/a", "/b", "/c", "/other").map(target -> pages.fields(target, "duplicate_of")))
                .containsExactly("-", "http://a.test/a", "http://a.test/a", "-");
        assertThat(pages.fields("/c", "text")).contains("Printed at 10:02");
    }

    @Test
    void skippingLeavesACopysContentOutAndStillFollowsItsLinks() {
        site.on("/", page("Tides", Prose.of(1, 100), "/copy")).on("/copy", page("Tides", Prose.of(1, 100), "/behind"));
        Pages pages = crawl(SKIP, "output.markdown=true", "output.files=true");
        assertThat(pages.fields("/copy", "duplicate_of", "markdown", "file")).isEqualTo("http://a.test/ - -");
        assertThat(pages.targets()).contains("/behind");
    }

    @Test
    void templatesErrorsEmptyPagesAndProductsThatDifferInFiguresAreNoCopies() {
        List<String> targets = IntStream.range(0, 60)
                .boxed()
                .flatMap(n -> Stream.of("/note/" + n, "/plain/" + n, "/bolt?size=" + n, "/lost/" + n, "/empty/" + n))
                .toList();
        site.on("/", Reply.links(targets.toArray(String[]::new))).answer("*", request -> {
            String target = request.target();
            String own = Prose.of(target, 50);
            return switch (target.substring(1, 5)) {
                case "note" -> Reply.html("<aside>" + Prose.of("menu", 600) + "</aside><main>" + own + "</main>");
                case "plai" -> Reply.html("<div>" + Prose.of("menu", 300) + "</div><div>" + own + "</div>");
                case "bolt" ->
                    page(
                            "Bolt",
                            Prose.of("bolt", 200) + "<table><tr><td>Length<td>" + target.substring(11) + " mm</table>");
                case "lost" -> Reply.html(404, Prose.of("lost", 100));
                default -> Reply.html("<title>t</title>");
            };
        });
        Pages pages = crawl(SKIP);
        assertThat(pages.lines()).hasSize(301).noneMatch(line -> line.has("duplicate_of"));
    }

    @Test
    void idleSwitchesAreLearnedShownExplainedAndReleased() {
        site.answer("*", request -> shop(request.target(), false));
        Pages pages = crawl(SKIP, "http://a.test/list?page=0");
        assertThat(itemsIn(pages)).hasSize(50);
        assertThat(pages.lines()).hasSizeLessThan(300);
        assertThat(StatusJson.of(status)).contains("print=1 changes nothing here", "scope.exclude");

        String held = IntStream.range(0, 50)
                .mapToObj(n -> "http://a.test/item?id=" + n + "&print=1")
                .filter(url -> !pages.urls().contains(url))
                .findFirst()
                .orElseThrow();
        assertThat(why(held))
                .startsWith("kept out")
                .containsAnyOf("changes nothing here", "the text of an earlier page");
        int copies = (int) status.totals().skipped(SkipReason.DUPLICATE);
        assertThat(resume("dedup.pages=off").lines())
                .hasSizeGreaterThanOrEqualTo(pages.lines().size() + copies);
        assertThat(resume("scope.learn=false").lines()).hasSize(55 * 32);
    }

    @Test
    void whatWasLearnedOutlastsAStop() {
        site.answer("*", request -> shop(request.target(), false));
        for (int limit = 25; limit <= 75; limit += 25) {
            String setting = "limits.max_pages=" + limit;
            assertThat((limit == 25 ? crawl(SKIP, "http://a.test/list?page=0", setting) : resume(setting)).lines())
                    .hasSize(limit);
        }
        Pages pages = resume("limits.max_pages=5000");
        assertThat(itemsIn(pages)).hasSize(50);
        assertThat(pages.lines()).hasSizeLessThan(300);
        Set<String> originals = pages.lines().stream()
                .filter(line -> !line.has("duplicate_of"))
                .map(line -> line.get("url").asString())
                .collect(Collectors.toSet());
        assertThat(originals).hasSize(55);
    }

    @Test
    void aCounterExampleDropsTheRuleAndReleasesWhatItHeld() {
        // The first 30 pages ignore the language. The rest have a translation.
        site.answer("*", request -> {
            int n = Integer.parseInt(request.target().replaceAll("\\D", ""));
            String words = Prose.of(n >= 30 ? request.target() : n, 80);
            return Reply.html("<nav><a href='/p?n=" + n + "&lang=fr'>fr</a> <a href='/p?n=" + Math.min(n + 1, 199)
                    + "'>next</a></nav><main>" + words + "</main>");
        });
        crawl(SKIP, "http://a.test/p?n=0", "threads=1", "limits.max_pages=206", "scope.first=['n=\\d+$']");
        assertThat(StatusJson.of(status)).contains("lang=fr changes nothing");
        String held = IntStream.range(0, 30)
                .mapToObj(n -> "/p?n=" + n + "&lang=fr")
                .filter(target -> why(target).startsWith("kept out"))
                .findFirst()
                .orElseThrow();
        assertThat(why(held)).contains("lang=fr changes nothing");

        assertThat(resume("limits.max_pages=1000").targets()).hasSize(400).contains(held);
        assertThat(StatusJson.of(status)).doesNotContain("lang=fr changes nothing");
    }

    @Test
    void aVisitorsIdIsLearnedThoughEveryLinkHasAnother() {
        AtomicInteger visits = new AtomicInteger();
        site.answer("*", request -> {
            int n = Integer.parseInt("0" + request.target().split("\\?", 2)[0].substring(1));
            String id = "?u=a7f3c9e" + (100 + visits.incrementAndGet());
            return page(
                    "Tides",
                    Prose.of(n, 60),
                    "/0" + id,
                    "/" + n / 2 + id,
                    "/" + (n + 1) % 20 + id,
                    "/" + (n + 2) % 20 + id);
        });
        Pages pages = crawl(SKIP, "http://a.test/0", "limits.max_pages=600");
        assertThat(pages.lines())
                .hasSizeLessThan(300)
                .filteredOn(line -> !line.has("duplicate_of"))
                .hasSize(20);
        assertThat(StatusJson.of(status)).contains("u is a visitor's id");
    }

    @Test
    void aParameterThatChoosesWhereAPageLeadsIsNotIdle() {
        site.on(
                        "/",
                        Reply.links(IntStream.range(0, 60)
                                .mapToObj(n -> "/get?id=" + n)
                                .toArray(String[]::new)))
                .answer(
                        "*",
                        request -> request.target().startsWith("/get")
                                ? page(
                                        "Download",
                                        Prose.of("terms", 60),
                                        request.target().replace("/get", "/file"))
                                : Reply.text("bytes"));
        assertThat(crawl(SKIP).targets()).hasSize(121);
    }

    /** Each is the content of page N of 130, where W is a word of its own. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "<h1>Archive, page N</h1><ul><li><a href=/post/N>Post N</a></ul>",
                "<h1>Strip N</h1><img src=/strips/N.png>",
                "<h1>Episode N</h1><video src=/film?id=N></video>",
                "<h1>Issue N</h1><a href=/issues/N.pdf>Download</a>",
                "<h1>W</h1>",
                "<h1>Readings</h1><table><tr><td>Level<td>N</table>"
            })
    void aSeriesWithoutProseIsNoEmptyRun(String content) {
        site.answer("*", request -> {
            int n = Integer.parseInt(request.target().replaceAll("\\D", ""));
            return request.target().startsWith("/page/")
                    ? Reply.html("<main>" + content.replace("N", "" + n).replace("W", Prose.of(n, 3)) + "<a href=/page/"
                            + Math.min(130, n + 1) + ">Next</a></main>")
                    : Reply.html("<p>" + Prose.of(n, 30));
        });
        assertThat(crawl(SKIP, "http://a.test/page/1").targets()).contains("/page/130");
    }

    @Test
    void aCalendarEndsAndItsEventsAreFound() {
        site.answer("*", request -> {
            if (request.target().startsWith("/event")) {
                return page("Event", Prose.of(request.target(), 60));
            }
            int month = Integer.parseInt(request.target().replaceAll("\\D", ""));
            String events = month % 1000 == 40
                    ? "<a href=/event/" + month + ">Regatta</a>"
                    : "Nothing is planned for this month.";
            return page("Month " + month, events, "/cal?m=" + (month - 1), "/cal?m=" + (month + 1));
        });
        Pages pages = crawl(SKIP, "http://a.test/cal?m=24000", "limits.max_pages=2000");
        assertThat(pages.targets()).contains("/event/24040").hasSizeLessThan(500);
        assertThat(StatusJson.of(status)).contains("go on without end");
    }

    @Test
    void aPlainCrawlOfCopiesNamesTheFlagAndOneOfRealPagesDoesNot() {
        site.answer("*", request -> shop(request.target(), true));
        crawl("http://a.test/list?page=0", "limits.max_pages=600");
        assertThat(status.totals().get(Totals.Count.SAMPLES_OF_COPIES)).isZero();
        dir = temp.resolve("copies");
        site.answer("*", request -> shop(request.target(), false));
        crawl("http://a.test/list?page=0", "limits.max_pages=600");
        assertThat(status.totals().get(Totals.Count.SAMPLES_OF_COPIES)).isPositive();

        resume("scope.learn=false");
        assertThat(warnings.text()).contains("--skip-duplicates");
    }

    private static Set<String> itemsIn(Pages pages) {
        return pages.targets().stream()
                .filter(target -> target.startsWith("/item"))
                .map(target -> HttpUrl.get("http://a.test" + target).queryParameter("id"))
                .collect(Collectors.toSet());
    }

    /** Fifty items on five lists. Every page offers five switches, and passes on those that are set. */
    private static Reply shop(String target, boolean switchesMatter) {
        HttpUrl url = HttpUrl.get("http://a.test" + target);
        Set<String> set = SWITCHES.stream()
                .filter(name -> url.queryParameter(name) != null)
                .collect(Collectors.toSet());
        String own = url.encodedPath().equals("/item")
                ? "/item?id=" + url.queryParameter("id")
                : "/list?page=" + url.queryParameter("page");
        Function<String, String> switches = added -> SWITCHES.stream()
                .filter(name -> set.contains(name) || name.equals(added))
                .map(name -> "&" + name + "=1")
                .collect(Collectors.joining());
        StringBuilder html = new StringBuilder("<nav>");
        SWITCHES.forEach(name -> html.append("<a href='" + own + switches.apply(name) + "'>" + name + "</a>"));
        html.append("</nav><main><p>" + Prose.of(switchesMatter ? target : own, 80));
        if (own.startsWith("/list")) {
            int list = Integer.parseInt(url.queryParameter("page"));
            IntStream.range(10 * list, 10 * list + 10)
                    .forEach(id -> html.append("<p><a href='/item?id=" + id + switches.apply("") + "'>item</a>"));
            html.append("<a href='/list?page=" + Math.min(4, list + 1) + switches.apply("") + "'>next</a>");
        }
        return Reply.html(html.toString());
    }

    private static Reply page(String heading, String words, String... links) {
        return Reply.html("<main><h1>" + heading + "</h1><p>" + words + "</main><nav>"
                + Stream.of(links).map(link -> "<a href='" + link + "'>on</a>").collect(Collectors.joining()));
    }
}
