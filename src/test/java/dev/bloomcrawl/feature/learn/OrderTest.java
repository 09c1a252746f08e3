package dev.bloomcrawl.feature.learn;

import static dev.bloomcrawl.feature.learn.Sites.anchors;
import static dev.bloomcrawl.feature.learn.Sites.anchorsTo;
import static dev.bloomcrawl.feature.learn.Sites.count;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Under a page budget, the URLs that matter come first. */
class OrderTest extends CrawlTestBase {
    @Test
    void theUsersPatternsComeFirstAcrossAResumeAndMayChange() {
        site.on(
                "/",
                Reply.html(anchorsTo("/tag/#", 30)
                        + anchorsTo("/news/#", 30)
                        + anchorsTo("/guide/#", 30)
                        + anchorsTo("/faq/#", 30)));

        assertThat(count(crawl("scope.first=[/guide/, /news/]", "threads=1", "limits.max_pages=21"), "/guide/"))
                .isEqualTo(20);
        assertThat(count(resume("limits.max_pages=41"), "/news/")).isEqualTo(10);
        assertThat(count(resume("scope.first=[/faq/]", "limits.max_pages=71"), "/faq/"))
                .isEqualTo(30);
        assertThat(count(resume("scope.first=[]", "limits.max_pages=101"), "/tag/"))
                .isEqualTo(30);
        assertThat(resume("limits.max_pages=1000").targets()).hasSize(121).doesNotHaveDuplicates();
    }

    @Test
    void aPagesLinksAreAdmittedInTheUsersOrderAsACommitMayTakeOnlyTheFirst() {
        site.on("/", Reply.html(anchorsTo("/tag/#", 100) + anchorsTo("/guide/#", 100)));
        List<String> judged = new CopyOnWriteArrayList<>();
        hooks = new Hooks(null, link -> judged.add(link.url()), null, null, false);

        crawl("scope.first=[/guide/]", "limits.max_pages=1");

        assertThat(judged.subList(0, 100)).allMatch(url -> url.contains("/guide/"));
    }

    @Test
    void plainLinksComeBeforeQueriesAndThoseBeforeVariantsAndMarkedLinks() {
        site.on(
                "/",
                Reply.html("<link rel=alternate type=application/rss+xml href=/feed><a rel=nofollow href=/reply>a</a>"
                        + anchors("/?view=grid", "/item?id=1", "/all.zip", "/about")));

        assertThat(Sites.inOrder(crawl("threads=1")))
                .containsExactly("/", "/about", "/item?id=1", "/all.zip", "/feed", "/reply", "/?view=grid");
    }

    @Test
    void aPlainLinkPromotesAUrlThatWasFirstFoundByANofollowLinkAndItIsFetchedOnce() {
        site.on("/", Reply.html("<a rel=nofollow href=/guide>a</a>" + anchors("/docs") + anchorsTo("/list?kind=#", 20)))
                .on("/docs", Reply.links("/guide", "/next"))
                .on("/next", Reply.links("/last"));
        crawl("threads=1", "limits.max_pages=12");

        assertThat(why("/guide")).startsWith("fetched");
        assertThat(resume("limits.max_pages=100").targets()).doesNotHaveDuplicates();
        assertThat(site.requests("/guide")).hasSize(1);
        assertThat(count(recrawl(RecrawlFilter.all()), "/guide")).isEqualTo(1);
    }

    @Test
    void whatASlowSeedLinksToComesBeforeTheSitemapsPages() {
        site.on("/robots.txt", Reply.text("Sitemap: http://a.test/map.txt"))
                .on(
                        "/map.txt",
                        Reply.text(IntStream.range(0, 200)
                                .mapToObj(n -> "http://a.test/post/" + n + "\n")
                                .collect(Collectors.joining())))
                .on("/", (request, out) -> {
                    LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
                    Reply.links("/post/199", "/post/198").handle(request, out);
                });

        assertThat(crawl("limits.max_pages=5").targets()).contains("/post/199", "/post/198");
    }

    @Test
    void aDepthLimitStillFindsEachPageByItsShortestWay() {
        site.on("/", Reply.html("<a rel=nofollow href=/short>a</a>" + anchors("/long")))
                .on("/long", Reply.links("/longer"))
                .on("/longer", Reply.links("/goal"))
                .on("/short", Reply.links("/goal"))
                .on("/goal", Reply.links("/beyond"));

        assertThat(crawl("limits.max_depth=3", "scope.first=[long]").fields("/beyond", "depth"))
                .isEqualTo("3");
    }
}
