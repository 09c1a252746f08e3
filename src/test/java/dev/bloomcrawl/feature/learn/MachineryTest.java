package dev.bloomcrawl.feature.learn;

import static dev.bloomcrawl.feature.learn.Sites.anchors;
import static dev.bloomcrawl.feature.learn.Sites.count;
import static dev.bloomcrawl.feature.learn.Sites.numberIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Families of URLs that bring nothing are held back, named, and released on request. */
class MachineryTest extends CrawlTestBase {
    @Test
    void filtersEndAndEveryProductIsRead() {
        site.answer("*", Sites::shop);

        Pages pages = crawl("limits.max_pages=3000");

        assertThat(count(pages, "/item?")).isEqualTo(120);
        assertThat(pages.lines()).hasSizeLessThan(900);
        assertThat(status.heldFamilies().causes().keySet()).first().asString().contains("/shop?");
        assertThat(warnings.text()).contains("most of this crawl's URLs bring no new page");
    }

    @Test
    void aWikisArticlesComeFirstAndItsMachineryIsCountedExplainedAndReleased() {
        site.answer("*", Sites::wiki);

        Pages pages = crawl("threads=1");

        assertThat(Sites.inOrder(pages).subList(0, 90))
                .filteredOn(target -> target.startsWith("/wiki/"))
                .hasSize(60);
        assertThat(pages.lines()).hasSizeLessThan(130);
        long held = status.totals().skipped(SkipReason.UNPRODUCTIVE);
        assertThat(held + pages.lines().size()).isEqualTo(6 * 61 + 1);
        assertThat(status.heldFamilies().causes().values().stream()
                        .mapToLong(text -> numberIn(text.split(" ", 2)[0]))
                        .sum())
                .isEqualTo(held);
        assertThat(why("/w?title=P59&action=edit"))
                .startsWith("kept out")
                .contains("scope.learn=false", "action=edit", "noindex");
        assertThat(why("/move?title=P59")).contains("led to a login");
        assertThat(why("/feed/59")).contains("data for programs");
        assertThat(why("/special/backlinks/P59")).contains("/special/*");

        assertThat(resume("scope.learn=false").lines()).hasSize(6 * 61 + 1);
        assertThat(status.totals().skipped(SkipReason.UNPRODUCTIVE)).isZero();
        assertThat(status.heldFamilies().count()).isZero();
    }

    @Test
    void whatWasLearnedOutlastsStopsAndARecrawlAsksForNothingNew() {
        site.answer("*", Sites::wiki);
        crawl("limits.max_pages=30");
        resume("limits.max_pages=70");
        resume("limits.max_pages=90");

        Pages first = resume("limits.max_pages=1000");
        long held = status.totals().skipped(SkipReason.UNPRODUCTIVE);

        assertThat(count(first, "/wiki/")).isEqualTo(60);
        assertThat(first.lines()).hasSizeLessThan(150);
        assertThat(recrawl(RecrawlFilter.all()).targets()).containsExactlyInAnyOrderElementsOf(first.targets());
        assertThat(status.totals().skipped(SkipReason.UNPRODUCTIVE))
                .isEqualTo(held)
                .isPositive();
    }

    @Test
    void aRecrawlReleasesAFamilyThatHasBecomePages() {
        site.answer("*", Sites::wiki);
        crawl();
        site.answer(
                "*",
                request -> request.target().contains("history")
                        ? Reply.html("<p>" + Prose.of(request.target(), 40))
                        : Sites.wiki(request));

        assertThat(count(recrawl(RecrawlFilter.all()), "history")).isEqualTo(61);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/cal?m=#", "/cal/#/", "/cal?view=month&m=#"})
    void aCalendarEndsWithNoSetting(String pattern) {
        site.answer("*", request -> {
            int month = numberIn(request.target());
            return request.target().startsWith("/event")
                    ? Reply.html("<p>" + Prose.of(month, 40))
                    : Reply.html("<h1>Events in " + month / 12 + "-" + month % 12 + "</h1><table><tr>"
                            + IntStream.rangeClosed(1, 28 + month % 4)
                                    .mapToObj(day -> "<td>" + day)
                                    .collect(Collectors.joining())
                            + "</table>"
                            + (month == 24060 ? anchors("/event/" + month) : "")
                            + anchors(pattern.replace("#", "" + (month - 1)), pattern.replace("#", "" + (month + 1))));
        });

        Pages pages = crawl("http://a.test" + pattern.replace("#", "24000"), "limits.max_pages=2000");

        assertThat(pages.targets()).contains("/event/24060").hasSizeLessThan(600);
    }

    @Test
    void aListWhoseEmptyPagesRepeatTheirNumberEnds() {
        site.answer("*", request -> {
            int n = numberIn(request.target());
            return Reply.html("<p>There is nothing on page " + n + ".</p>" + anchors("/?page=" + (n + 1)));
        });

        assertThat(crawl("limits.max_pages=600").lines()).hasSizeLessThan(300);
    }

    @Test
    void aVisitorsIdInEveryLinkEndsWithNoSetting() {
        AtomicInteger visits = new AtomicInteger();
        site.answer("*", request -> {
            int n = numberIn(request.target().split("\\?", 2)[0]);
            String id = "?visit=a7f3c9e" + (100 + visits.incrementAndGet());
            return Reply.html("<p>" + Prose.of(n, 60)
                    + anchors("/p0" + id, "/p" + n / 2 + id, "/p" + (n + 1) % 20 + id, "/p" + (n + 2) % 20 + id));
        });

        Pages pages = crawl("limits.max_pages=600");

        assertThat(pages.lines()).hasSizeLessThan(300);
        assertThat(pages.targets().stream()
                        .map(target -> numberIn(target.split("\\?", 2)[0]))
                        .distinct())
                .hasSize(20);
    }

    @Test
    void whatASitemapListsOrTheUserPutsFirstIsNeverHeld() {
        site.answer("*", Sites::wiki)
                .on("/robots.txt", Reply.text("Sitemap: http://a.test/map.txt"))
                .on(
                        "/map.txt",
                        Reply.text(IntStream.rangeClosed(0, 60)
                                .mapToObj(n -> "http://a.test/w?title=P" + n + "&action=edit\n")
                                .collect(Collectors.joining())));

        Pages pages = crawl("scope.first=[history]");

        assertThat(count(pages, "action=")).isEqualTo(2 * 61);
        assertThat(pages.targets()).doesNotHaveDuplicates();
    }
}
