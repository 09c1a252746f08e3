package dev.bloomcrawl.job.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.api.Test;

class UrlExplanationTest extends CrawlTestBase {
    @Test
    void aTypedUrlFindsItsEscapedSpellingUnlessTheCrawlKnowsItAsTyped() {
        site.on("/", Reply.links("/C%2B%2B", "/Q%26A", "/Q&A")).on("/Q&A", Reply.status(404));
        crawl();

        assertThat(why("/C++")).startsWith("fetched");
        assertThat(why("/Q&A")).contains("404");
        assertThat(why("/D++")).startsWith("not seen").contains("http://a.test/D++");
    }
}
