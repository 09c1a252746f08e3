package dev.bloomcrawl.feature.learn;

import static dev.bloomcrawl.feature.learn.Sites.NOINDEX;
import static dev.bloomcrawl.feature.learn.Sites.anchors;
import static dev.bloomcrawl.feature.learn.Sites.anchorsTo;
import static dev.bloomcrawl.feature.learn.Sites.count;
import static dev.bloomcrawl.feature.learn.Sites.numberIn;
import static dev.bloomcrawl.feature.learn.Sites.queryOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real pages are all read, however much their URLs or the way to them look like machinery. */
class LookalikesTest extends CrawlTestBase {
    /** Each is the content of item N of 80, which has no other address than one with two parameters. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "<h1>Rope N</h1>",
                "<link rel=canonical href=/><table><tr><td>Level<td>N</table>",
                "<h1>Gallery</h1><img src=/N.jpg>",
                "<h1>A paste from one of our users</h1><textarea>N</textarea>",
                "<div id=app></div><script src=/app.js></script>",
                "<p>Please use the link below for this file.</p><a href=/files/N>Download</a>",
                "<meta name=robots content=noindex><p>PROSE"
            })
    void pagesBehindAQuery(String content) {
        site.on("/", Reply.links("/item?shelf=a&id=0", "/item?shelf=a&id=1")).answer("*", request -> {
            int n = numberIn(request.target());
            return Reply.html(
                    request.target().startsWith("/item")
                            ? content.replace("N", "" + n).replace("PROSE", Prose.of(n, 40))
                                    + anchorsTo("/item?shelf=a&id=#", 80)
                            : "file");
        });

        assertThat(count(crawl(), "/item")).isEqualTo(80);
    }

    /** The sitemap has the newer posts, so the list's first 30 pages lead to nothing new. */
    @ParameterizedTest
    @ValueSource(strings = {"/list?page=#", "/list?o=#", "/list?cat=news&o=#", "/list/page/#/"})
    void postsAtTheEndOfANoindexList(String pattern) {
        site.on("/", Reply.html("<p>" + Prose.of("home", 30) + anchors(pattern.replace("#", "0"))))
                .on("/robots.txt", Reply.text("Sitemap: http://a.test/map.txt"))
                .on(
                        "/map.txt",
                        Reply.text(IntStream.range(0, 30)
                                .mapToObj(n -> "http://a.test/post/" + n + "\n")
                                .collect(Collectors.joining())))
                .answer("*", request -> {
                    int n = numberIn(request.target());
                    return Reply.html(
                            request.target().startsWith("/post")
                                    ? "<p>" + Prose.of(n, 30)
                                    : NOINDEX + anchors("/post/" + n, pattern.replace("#", "" + Math.min(n + 1, 39))));
                });

        assertThat(count(crawl(), "/post/")).isEqualTo(40);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/tag?name=#", "/tag/t#"})
    void postsThatOnlyNoindexListsLeadTo(String pattern) {
        site.on("/", Reply.html(anchorsTo(pattern, 100))).answer("*", request -> {
            int n = numberIn(request.target());
            return Reply.html(
                    request.target().startsWith("/post") ? "<p>" + Prose.of(n, 30) : NOINDEX + anchors("/post/" + n));
        });

        assertThat(count(crawl(), "/post/")).isEqualTo(100);
    }

    @Test
    void aFamilyWhoseFirstMembersAreEmptyIsReleasedByALaterSample() {
        site.on("/", Reply.html(anchorsTo("/profile?user=#", 200))).answer("*", request -> {
            int n = numberIn(request.target());
            return Reply.html(n < 40 || n % 3 == 0 ? NOINDEX + "<p>No such profile" : "<p>" + Prose.of(n, 30));
        });

        assertThat(count(crawl("threads=1"), "/profile")).isEqualTo(200);
        assertThat(status.totals().skipped(SkipReason.UNPRODUCTIVE)).isZero();
        assertThat(status.heldFamilies().count()).isZero();
    }

    @Test
    void aParameterThatIsMachineryOnOnePathAndAPageOnAnother() {
        site.on("/", Reply.links("/print", "/item")).answer("*", request -> {
            String path = request.target().split("\\?", 2)[0];
            return Reply.html(
                    queryOf(request).isEmpty()
                            ? anchorsTo(path + "?id=#", 50).replace("<a ", "<a rel=nofollow ")
                            : path.equals("/print") ? NOINDEX : "<p>" + Prose.of(request.target(), 30));
        });

        Pages pages = crawl("threads=1");

        assertThat(count(pages, "/item?")).isEqualTo(50);
        assertThat(count(pages, "/print?")).isLessThan(50);
    }

    @Test
    void freeArticlesAmongThoseThatNeedALogin() {
        site.on("/", Reply.html(anchorsTo("/news/story#", 100)))
                .on("/login", Reply.html("<form>Sign in</form>"))
                .answer(
                        "*",
                        request -> numberIn(request.target()) % 10 < 9
                                ? Reply.redirect("/login")
                                : Reply.html("<p>" + Prose.of(request.target(), 30)));

        assertThat(count(crawl("threads=1"), "/news/")).isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/story?id=#", "/tag/t#", "/?no=#"})
    void aFewPagesLateInAListOfMachinery(String pattern) {
        site.on("/", Reply.html(anchorsTo(pattern, 160)))
                .on("/login", Reply.html("<form>Sign in</form>"))
                .answer(
                        "*",
                        request -> numberIn(request.target()) == 131
                                ? Reply.html("<p>" + Prose.of("free", 30))
                                : Reply.redirect("/login"));

        assertThat(crawl("threads=1").targets()).contains(pattern.replace("#", "131"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/doc#?lang=de", "/doc?id=#&tab=reviews"})
    void aViewThatOnlyOnePageFills(String pattern) {
        site.on("/", Reply.html(anchorsTo(pattern.replaceAll(".\\w+=\\w+$", ""), 40)))
                .answer("*", request -> {
                    int n = numberIn(request.target());
                    String view = pattern.replace("#", "" + n);
                    return Reply.html("<p>" + Prose.of(n == 33 ? request.target() : n, 30) + anchors(view));
                });

        assertThat(crawl("threads=1").targets()).contains(pattern.replace("#", "33"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"?blatt=2", "?o=20"})
    void theSecondPageOfOneListAmongEmptyOnes(String query) {
        site.on("/", Reply.html(anchorsTo("/list-#", 40))).answer("*", request -> {
            String target = request.target();
            return Reply.html(
                    target.contains("?")
                            ? NOINDEX + anchors(target.startsWith("/list-33?") ? "/rare" : "/")
                            : "<p>" + Prose.of(target, 30) + anchors(target + query));
        });

        assertThat(crawl("threads=1").targets()).contains("/rare");
    }

    @Test
    void aLongSeriesWhoseMenuIsNeverClosed() {
        site.answer("*", request -> {
            int n = numberIn(request.target());
            return Reply.html("<div><nav>" + anchors("/?part=" + Math.min(n + 1, 300)) + "</div><p>" + Prose.of(n, 30));
        });

        assertThat(count(crawl(), "part=")).isEqualTo(300);
    }

    @Test
    void aLongSeriesOfFigures() {
        site.answer("*", request -> {
            int day = numberIn(request.target());
            return Reply.html("<p>On day " + day + " the level was " + (1000 + 7 * day) + " mm</p>"
                    + anchors("/?day=" + Math.min(day + 1, 300)));
        });

        assertThat(count(crawl(), "day=")).isEqualTo(300);
    }

    @Test
    void aDraftSiteThatIsNoindexThroughout() {
        site.answer(
                "*",
                request -> Reply.html(NOINDEX + "<h1>Page " + request.target() + "</h1>" + anchorsTo("/p?id=#", 60)
                        + anchorsTo("/docs/p#", 60)));

        assertThat(crawl().lines()).hasSize(121);
    }

    @Test
    void brokenLinksAreAllFound() {
        site.on("/", Reply.html(anchorsTo("/old?id=#", 60))).answer("*", request -> Reply.html(404, NOINDEX));

        assertThat(crawl().lines()).hasSize(61);
    }

    @Test
    void dataThatOnePageNamesAsAnAlternateAndAnotherOffersAsADownload() {
        site.on(
                        "/",
                        Reply.html(IntStream.range(0, 40)
                                        .mapToObj(
                                                n -> "<link rel=alternate type=application/json href=/data/" + n + ">")
                                        .collect(Collectors.joining())
                                + anchors("/downloads")))
                .on("/downloads", Reply.html(anchorsTo("/data/#", 40)))
                .answer("*", request -> Reply.bytes("application/json", new byte[] {'1'}));

        Pages pages = crawl();

        assertThat(count(pages, "/data/")).isEqualTo(40);
        assertThat(pages.targets()).doesNotHaveDuplicates();
    }
}
