package dev.bloomcrawl.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A change is what a reader would call one. */
class ContentComparisonTest extends CrawlTestBase {
    @ParameterizedTest
    @CsvSource({
        "10:02:11, 10:07:45, same",
        "It is now Tue 10:02, It is now Wed 08:15, same",
        "Posted 3 minutes ago, Posted an hour ago, same",
        "Generated in 0.012 s, Generated in 0.4 s, same",
        "Departs at 10:02, Departs at 10:07, changed",
        "Record: 10:02:11, Record: 10:01:59, changed",
        "3 days left, 2 days left, changed"
    })
    void thePassingOfTimeIsNone(String before, String after, String change) {
        site.on("/", page(before, ""));
        crawl("output.text=true");
        site.on("/", page(after, ""));

        assertThat(recrawl(RecrawlFilter.all()).fields("/", "change")).isEqualTo(change);
    }

    /** The page's token differs each time, so its bodies do not decide. */
    @ParameterizedTest
    @CsvSource({
        "aside, h6, Fee: 20, '', same",
        "h6, aside, Fee: 20, '', same",
        "aside, h6, Fee: 25, '', changed",
        "h6, aside, Fee: 20, <p>The office is closed for the whole of May while the pier is mended, changed"
    })
    void readingAPageOtherwiseIsNoneAndHidesNone(
            String removedBefore, String removedNow, String fee, String added, String change) {
        site.on("/", page("Fee: 20", "<aside>Ask at the office</aside><!-- 1 -->"));
        crawl("output.markdown=true", "output.remove=" + removedBefore);
        site.on("/", page(fee, "<aside>Ask at the office</aside><!-- 2 -->" + added));

        assertThat(recrawl(RecrawlFilter.all(), "output.remove=" + removedNow).fields("/", "change"))
                .isEqualTo(change);
    }

    private static Reply page(String line, String more) {
        return Reply.html("<h1>Harbour</h1><p>" + Prose.of(1, 40) + "<p>" + line + "</p>" + more);
    }
}
