package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the rules in force where the status can show them, and has a dropped rule's URLs released. */
record LearnedRules(CommitLog log) {
    private static final Logger LOG = LoggerFactory.getLogger(LearnedRules.class);

    void add(String about, String words) {
        if (!has(about)) {
            LOG.info("learned of {}: {}", about, words);
            log.put(Topic.LEARNED.of(about), words);
        }
    }

    void drop(String about) {
        if (has(about)) {
            LOG.info("dropped the rule for {}, as a page showed it to be wrong", about);
            log.append(commit -> {
                commit.put(Topic.LEARNED.of(about), "");
                commit.put(CrawlMetadata.RELEASE_DUE, about);
            });
        }
    }

    /** Has the held URLs judged again, once the crawl is idle. */
    void release(String family) {
        LOG.info("{} gave a page after all, so what was held of it is released", family);
        drop(family);
        log.put(CrawlMetadata.RELEASE_DUE, family);
    }

    /** Returns a regular expression that matches exactly a text, in the form that people write. */
    static String quoted(String text) {
        return text.replaceAll("[\\\\.\\[\\]{}()*+?^$|]", "\\\\$0");
    }

    private boolean has(String about) {
        return !Objects.requireNonNullElse(log.metadata(Topic.LEARNED.of(about)), "")
                .isEmpty();
    }
}
