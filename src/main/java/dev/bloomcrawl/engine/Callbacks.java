package dev.bloomcrawl.engine;

import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.model.PageHandler;
import dev.bloomcrawl.store.QueuedUrl;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;

/** Calls a program's code. Whatever that throws ends the crawl, and none of it runs after {@link #close}. */
final class Callbacks {
    private record Found(String url, String referrer, int depth) implements Link {}

    private final Hooks hooks;

    /** Shared by the calls, and taken whole by close. */
    private final ReentrantReadWriteLock calling = new ReentrantReadWriteLock();

    private boolean closed;

    Callbacks(Hooks hooks) {
        this.hooks = hooks;
    }

    boolean wantsPages() {
        return hooks.pages() != null;
    }

    /** Comes before the page's end is appended to the log, so that no crash can skip it. */
    void page(PageResult result, LinkIntake intake) {
        PageHandler handler = hooks.pages();
        if (handler != null && result.entry.kind().hasLine()) {
            try (FetchedPage page = new FetchedPage(result, intake)) {
                call("page callback", page.url(), () -> {
                    handler.handle(page);
                    return true;
                });
            }
        }
    }

    /** Seeds, where they redirect to, and sitemaps need no consent. */
    boolean accepts(QueuedUrl entry) {
        Predicate<Link> predicate = hooks.links();
        String referrer = entry.referrer();
        if (predicate == null || referrer == null || entry.depth() == 0 || entry.kind() == QueuedUrl.Kind.SITEMAP) {
            return true;
        }
        Link link = new Found(entry.url().toString(), referrer, entry.depth());
        return call("link predicate", link.url(), () -> predicate.test(link));
    }

    boolean isInCall() {
        return calling.getReadHoldCount() > 0;
    }

    /** Waits for the calls that are under way. */
    void close() {
        calling.writeLock().lock();
        try {
            closed = true;
        } finally {
            calling.writeLock().unlock();
        }
    }

    private boolean call(String name, String url, Callable<Boolean> code) {
        calling.readLock().lock();
        try {
            if (closed) {
                throw new CancellationException("the crawl has ended");
            }
            return guarded(name, url, code);
        } finally {
            calling.readLock().unlock();
        }
    }

    private static boolean guarded(String name, String url, Callable<Boolean> code) {
        try {
            return code.call();
        } catch (Exception | Error e) {
            throw new CrawlException(
                    "the " + name + " failed on " + url + " (" + e
                            + "); nothing is lost, and a resumed crawl calls it again",
                    e);
        } finally {
            // An interrupt that the program left behind would close the next file that this worker writes.
            Thread.interrupted();
        }
    }
}
