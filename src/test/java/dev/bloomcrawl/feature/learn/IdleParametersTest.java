package dev.bloomcrawl.feature.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.Engines;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class IdleParametersTest extends CrawlTestBase {
    @Test
    void aPairCountsOnceThoughACrashHasItsPagesFetchedAgain() {
        try (Crawl crawl = create()) {
            CommitLog log = Engines.of(crawl).shard.log;
            IdleParameters parameters = new IdleParameters(log, new LearnedRules(log), 1, false);
            for (int pair = 1; pair <= 5; pair++) {
                for (String view : List.of("", "&print=1", "&print=1", "")) {
                    parameters.learn(Address.of(WebUrl.parse("http://a.test/p?n=" + pair + view)), pair, Set.of());
                }
                assertThat(log.metadata(Topic.LEARNED.of("http://a.test/p?print=1")) != null)
                        .as("learned from %d pairs", pair)
                        .isEqualTo(pair == 5);
            }
        }
    }
}
