package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.core.shard.LinkFilter;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.model.PageHandler;
import dev.bloomcrawl.pipeline.PageOutput;
import dev.bloomcrawl.pipeline.Visit;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Calls the page callback and the link predicate that a Java program has given. If one throws, the crawl ends. None is
 * called after {@link #close}.
 */
public final class Callbacks implements PageOutput, LinkFilter {
    private record Found(String url, String referrer, int depth) implements Link {}

    private final @Nullable PageHandler handler;
    private final @Nullable Predicate<Link> predicate;

    private final ThreadLocal<Boolean> inCall = ThreadLocal.withInitial(() -> false);
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition noneActive = lock.newCondition();
    private int active;
    private boolean closed;

    public Callbacks(@Nullable PageHandler handler, @Nullable Predicate<Link> predicate) {
        this.handler = handler;
        this.predicate = predicate;
    }

    @Override
    public boolean judgesLinks() {
        return predicate != null;
    }

    @Override
    public boolean wantsBodies() {
        return handler != null;
    }

    /** Runs before the page is marked as done, so no crash can make the program miss it. */
    @Override
    public void stage(Visit visit) {
        if (handler != null && visit.entry.kind().hasLine()) {
            try (CallbackPage page = new CallbackPage(visit)) {
                call("page callback", page.url(), false, () -> {
                    handler.handle(page);
                    return true;
                });
            }
        }
    }

    /** The predicate is not asked about seeds, their redirects, or sitemaps. */
    @Override
    public boolean accepts(QueuedUrl entry) {
        String referrer = entry.referrer();
        if (predicate == null || referrer == null || entry.depth() == 0 || entry.kind() == QueuedUrl.Kind.SITEMAP) {
            return true;
        }
        Link link = new Found(entry.url().toString(), referrer, entry.depth());
        return call("link predicate", link.url(), true, () -> predicate.test(link));
    }

    public boolean isInCall() {
        return inCall.get();
    }

    /** Waits for the calls that are under way. */
    public void close() {
        lock.lock();
        try {
            closed = true;
            while (active > 0) {
                noneActive.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }

    /** A page callback may wait for a link that another thread follows, so a predicate can run while any call does. */
    private boolean call(String name, String url, boolean isPredicate, Callable<Boolean> code) {
        lock.lock();
        try {
            if (closed && !(isPredicate && active > 0)) {
                throw new CancellationException("the crawl has ended");
            }
            active++;
        } finally {
            lock.unlock();
        }
        boolean nested = inCall.get();
        inCall.set(true);
        try {
            return guarded(name, url, code);
        } finally {
            inCall.set(nested);
            leave();
        }
    }

    private void leave() {
        lock.lock();
        try {
            if (--active == 0) {
                noneActive.signalAll();
            }
        } finally {
            lock.unlock();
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
