package dev.bloomcrawl.core.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under a depth limit, a page has the depth of a redirect to it, whether that is read before a longer way or after. */
class ShortcutsTest extends CrawlTestBase {
    @BeforeEach
    void serve() {
        site.on("/a", Reply.links("/b"))
                .on("/old", Reply.redirect("/b"))
                .on("/b", Reply.links("/c"))
                .on("/c", Reply.links("/d"));
    }

    @ParameterizedTest
    @CsvSource({"/a, /old, 1", "/old, /a, 1", "/a, /old, 8"})
    void inAnyOrderAndInEveryPass(String first, String second, int threads) {
        site.on("/", Reply.links(first, second));

        assertThat(crawl("limits.max_depth=2", "threads=" + threads).targets())
                .containsExactly("/", "/a", "/b", "/c", "/old");
        assertThat(site.requests("/b")).hasSize(1);
        assertThat(recrawl(RecrawlFilter.all()).targets()).containsExactly("/", "/a", "/b", "/c", "/old");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4})
    void aPageComesOnceThoughTheLimitIsLiftedAtAStop(int pagesBeforeStop) {
        site.on("/", Reply.links("/a", "/old"));
        crawl("limits.max_depth=2", "threads=1", "limits.max_pages=" + pagesBeforeStop);

        assertThat(resume("limits.max_depth=", "limits.max_pages=").targets())
                .containsExactly("/", "/a", "/b", "/c", "/d", "/old");
    }

    @Test
    void aRedirectToAPageOfItsOwnLevelAddsNoRequest() {
        site.on("/", Reply.links("/old", "/b"));

        assertThat(crawl("limits.max_depth=1").targets()).containsExactly("/", "/b", "/old");
        assertThat(site.requests("/b")).hasSize(1);
    }
}
