package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.crawldir.WriterLock;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Frees the directory of a crawl that ended without a page, so that the corrected command can use it. That crawl is moved
 * and never deleted: a mistyped host cannot be told from an outage, and a list of 404s may be what the user was after.
 */
final class EmptyCrawls {
    private static final Logger LOG = LoggerFactory.getLogger(EmptyCrawls.class);

    private EmptyCrawls() {}

    /** Leaves any other crawl as it is. */
    static void makeRoom(CrawlDirectory directory, Seeds seeds) {
        if (!isEmpty(directory)) {
            return;
        }
        seeds.requireOne();
        try (WriterLock ignored = WriterLock.take(directory)) {
            // Another process may have got in before the lock was ours.
            if (isEmpty(directory)) {
                Path aside = directory.moveAside();
                LOG.warn("{} held a crawl that got no page; that one is now in {}", directory.root(), aside);
            }
        } catch (IOException e) {
            throw ErrorMessages.explained(e, directory.root());
        }
    }

    private static boolean isEmpty(CrawlDirectory directory) {
        try {
            return CrawlStatus.read(directory).endedWithoutAPage();
        } catch (CrawlException unreadable) {
            return false;
        }
    }
}
