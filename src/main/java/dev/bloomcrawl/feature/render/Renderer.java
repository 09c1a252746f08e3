package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.fetch.BodySpace;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.pipeline.RenderedPage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renders pages in a bounded number of tabs. It starts the browser when the first page needs it, and again if it dies. Thread-safe. */
public final class Renderer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Renderer.class);

    /** A tab is replaced after so many pages, which frees whatever they have left in its process. */
    private static final int PAGES_A_TAB = 100;

    private static final int MOST_TRIES = 3;

    /** A browser that got a signal fails its commands in many ways before it exits. Only the exit shows the cause. */
    private static final Duration EXIT_TIME = Duration.ofMillis(500);

    private final Settings settings;
    private final BodySpace bodies;
    private final Semaphore tabs;
    private final LruCache<Boolean> silentUrls = new LruCache<>(4096);
    private final ReentrantLock lock = new ReentrantLock();

    /** The one that was used last comes first. Guarded by the lock, as are the next two. */
    private final Deque<Tab> idle = new ArrayDeque<>();

    private @Nullable Browser browser;

    /** The program that started, once one has. */
    private @Nullable Path program;

    private volatile boolean closed;

    /** What the last login left in its origin's storage, where an app may keep its token. Every later tab starts with it. */
    private volatile String storageScript = "";

    public Renderer(Settings settings, BodySpace bodies) {
        this.settings = settings;
        this.bodies = bodies;
        this.tabs = new Semaphore(settings.render().tabs(), true);
    }

    /**
     * Waits for a tab, and renders a page. The caller closes the result.
     *
     * @throws CrawlException if the browser cannot start
     * @throws CancellationException if this was closed
     */
    RenderedPage render(PageToRender page) throws RenderException, InterruptedException {
        tabs.acquire();
        try {
            long nanosLeft = settings.render().timeout().toNanos();
            for (int tries = 1; ; tries++) {
                Tab tab = null;
                PageLoad load = null;
                try {
                    if (!page.form().isEmpty()) {
                        storageScript = "";
                    }
                    tab = tabFor(page.url().origin());
                    load = new PageLoad(tab, settings, page, bodies, silentUrls, nanosLeft);
                    RenderedPage rendered = load.run();
                    if (load.leftTabClean()) {
                        keep(tab);
                        tab = null;
                    } else if (!page.form().isEmpty()) {
                        storageScript = load.storageScript;
                    }
                    return rendered;
                } catch (RenderException e) {
                    boolean browserDied = (tab != null && tab.browserExitsWithin(EXIT_TIME))
                            || e.kind == RenderException.Kind.BROWSER_DIED;
                    requireOpen();
                    if (!browserDied || !page.form().isEmpty() || tries == MOST_TRIES) {
                        throw e;
                    }
                    LOG.info(
                            "rendering {} again, as {}",
                            page.url().origin() + page.url().path(),
                            e.getMessage());
                    nanosLeft = load == null ? nanosLeft : load.nanosLeft();
                } finally {
                    if (tab != null) {
                        tab.close();
                    }
                }
            }
        } finally {
            tabs.release();
        }
    }

    @Override
    public void close() {
        closed = true;
        lock.lock();
        try {
            stopBrowser();
        } finally {
            lock.unlock();
        }
    }

    private Tab tabFor(String origin) throws RenderException, InterruptedException {
        DevTools devTools;
        lock.lock();
        try {
            devTools = runningBrowser().devTools;
            Tab same = idle.stream()
                    .filter(tab -> tab.origin.equals(origin) && tab.script.equals(storageScript) && tab.isUsable())
                    .findFirst()
                    .orElse(null);
            if (same != null) {
                idle.remove(same);
                return same;
            }
            if (idle.size() > tabs.availablePermits()) {
                idle.removeLast().close();
            }
        } finally {
            lock.unlock();
        }
        return new Tab(devTools, origin, storageScript);
    }

    private void keep(Tab tab) {
        lock.lock();
        try {
            if (++tab.pagesShown < PAGES_A_TAB && tab.isUsable()) {
                idle.addFirst(tab);
            } else {
                tab.close();
            }
        } finally {
            lock.unlock();
        }
    }

    private Browser runningBrowser() throws InterruptedException {
        requireOpen();
        Browser running = browser;
        if (running != null && !running.devTools.isClosed()) {
            return running;
        }
        if (running != null) {
            LOG.warn("the browser died; it is started again, and its pages are tried again");
        }
        stopBrowser();
        List<String> failures = new ArrayList<>();
        for (Path candidate : program != null ? List.of(program) : BrowserFinder.require(settings.render())) {
            try {
                browser = start(candidate);
                program = candidate;
                failures.forEach(failure -> LOG.warn("cannot start {}, so {} is used", failure, candidate));
                return browser;
            } catch (IOException e) {
                failures.add(candidate + " (" + e.getMessage() + ")");
            }
        }
        throw new CrawlException(
                "cannot start " + String.join(", nor ", failures)
                        + "; nothing is lost: mend that, or name another browser with --set render.browser=PATH, and resume",
                null);
    }

    /** The signal that ended the last browser may also reach this one as it starts, so it gets a second try. */
    private Browser start(Path candidate) throws IOException, InterruptedException {
        try {
            return new Browser(candidate, settings.userAgent());
        } catch (IOException first) {
            return new Browser(candidate, settings.userAgent());
        }
    }

    private void stopBrowser() {
        if (browser != null) {
            browser.close();
            browser = null;
        }
        idle.forEach(Tab::close);
        idle.clear();
    }

    private void requireOpen() {
        if (closed) {
            throw new CancellationException("the crawl has ended");
        }
    }
}
