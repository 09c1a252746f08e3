package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.feature.learn.Entries;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Tells the copies among one shard's pages. Thread-safe. */
public final class Duplicates {
    private final Originals originals;
    private final long pass;
    /** By URL: the latest pass in which it waited for its original. */
    private final Entries waits;
    /** Each look-up is followed by a write that depends on it. */
    private final ReentrantLock lock = new ReentrantLock();

    public Duplicates(CommitLog log, long pass) {
        originals = new Originals(log);
        waits = new Entries(log, "wait ");
        this.pass = pass;
    }

    /** Takes note of a good page, and returns the URL of its original if it is a copy. */
    public @Nullable String add(WebUrl url, PagePrint page, Indexing indexing) {
        lock.lock();
        try {
            if (page.gist().isEmpty()) {
                originals.remove(url.toString());
                return null;
            }
            return originals.findOrAdd(url.toString(), page.content(), indexing);
        } finally {
            lock.unlock();
        }
    }

    /**
     * Lets a copy wait until the crawl is idle, and returns false if it has done so in this pass. A URL waits only once,
     * as a rule may keep its original from ever being fetched.
     */
    public boolean startWaiting(WebUrl url) {
        if (waits.number(url.toString()) == pass) {
            return false;
        }
        waits.put(url.toString(), pass);
        return true;
    }

    /** Takes note of a URL that no longer gives a good page, so that no copy names it. */
    public void remove(WebUrl url) {
        originals.remove(url.toString());
    }
}
