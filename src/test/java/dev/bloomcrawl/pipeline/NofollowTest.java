package dev.bloomcrawl.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NofollowTest extends CrawlTestBase {
    private static final String NOFOLLOW = "<meta name=robots content=nofollow>";

    @BeforeEach
    void publish() {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /private"))
                .on("/", Reply.links("/history", "/log", "/a"))
                .on(
                        "/history",
                        Reply.html(
                                NOFOLLOW
                                        + "<a href=/rev/1></a><a href=/private></a><a href=/b></a><a href=http://other.test/></a>"))
                .on("/log", Reply.links("/rev/1", "/rev/2", "/").with("X-Robots-Tag", "nofollow"))
                .on("/a", Reply.links("/b"));
    }

    @Test
    void eachUrlThatItKeepsOutCountsOnceInEveryPass() {
        assertThat(crawl("threads=1").targets()).containsExactlyInAnyOrder("/", "/history", "/log", "/a", "/b");
        assertThat(status.totals().skipped(SkipReason.NOFOLLOW)).isEqualTo(3);
        assertThat(why("/rev/1")).startsWith("kept out").contains("politeness.nofollow=false", "/history");
        assertThat(why("/b")).startsWith("fetched");

        assertThat(recrawl(RecrawlFilter.all()).lines()).hasSize(5);
        assertThat(status.totals().skipped(SkipReason.NOFOLLOW)).isEqualTo(3);
    }

    @Test
    void itsSwitchLeavesRobotsTxtInForce() {
        crawl();

        assertThat(resume("politeness.nofollow=false").targets())
                .contains("/rev/1", "/rev/2")
                .hasSize(7);
        assertThat(status.totals().skipped(SkipReason.NOFOLLOW)).isZero();
        assertThat(why("/private")).contains("robots.txt");
    }

    @Test
    void turningRobotsOffTurnsItOffToo() {
        crawl();

        assertThat(resume("politeness.robots=false").targets()).contains("/rev/1", "/private");
    }
}
