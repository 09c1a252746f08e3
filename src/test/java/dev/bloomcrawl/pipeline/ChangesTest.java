package dev.bloomcrawl.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A page has changed when what the crawl keeps of it has. */
class ChangesTest extends CrawlTestBase {
    private final AtomicInteger token = new AtomicInteger(1_000_000);

    @BeforeEach
    void serveASiteWhoseEveryBodyDiffers() {
        site.on("/", Reply.links("/steady", "/edited", "/gone"), Reply.links("/steady", "/edited", "/gone", "/new"))
                .answer("/steady", request -> stamped("High water is at noon."))
                .on("/edited", stamped("The canteen is open."), stamped("The canteen closes at two."))
                .on("/gone", stamped("Soon gone."), Reply.status(404));
    }

    @Test
    void aTokenIsNoChangeAndTheNewBodyIsStillStored() throws IOException {
        crawl("output.markdown=true", "output.files=true");
        Pages second = recrawl(RecrawlFilter.all());
        assertThat(Stream.of("/steady", "/edited", "/gone", "/new").map(target -> second.fields(target, "change")))
                .containsExactly("same", "changed", "gone", "new");
        assertThat(dir.resolve(second.fields("/steady", "file"))).content().contains("value=" + token.get());
    }

    @Test
    void whereOnlyTheBodyIsKeptTheBodyDecides() {
        crawl();
        assertThat(recrawl(RecrawlFilter.all()).fields("/steady", "change")).isEqualTo("changed");
    }

    @Test
    void theCommandListsThemWithDiffs() throws Exception {
        crawl("output.text=true");
        Child.run(temp, 0, "changes", "crawl", "--fail-on-change");
        recrawl(RecrawlFilter.all());
        assertThat(Child.run(temp, 1, "changes", "crawl", "--diff", "--fail-on-change")
                        .out())
                .contains("changed http://a.test/edited", "-The canteen is open.\n+The canteen closes at two.")
                .contains("gone    http://a.test/gone (HTTP 404)", "new     http://a.test/new")
                .doesNotContain("/steady");
        assertThat(Pages.parse(Child.run(temp, 0, "changes", "crawl", "--json").out())
                        .fields("/edited", "change"))
                .isEqualTo("changed");
    }

    private Reply stamped(String words) {
        int value = token.incrementAndGet();
        return Reply.html("<input type=hidden value=" + value + "><p>" + words + "<p><a href='http://b.test/?csrf="
                + value + "'>Share</a><!-- " + value + " ms -->");
    }
}
