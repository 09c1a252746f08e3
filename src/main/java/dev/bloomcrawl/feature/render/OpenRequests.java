package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.feature.render.PageNetwork.Purpose;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.pipeline.SideRequests;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one page that have no answer yet. One that is on the wire for a third of {@code render.timeout} is
 * <em>overdue</em>, as a long poll is, and the page's timers go on without it. Thread-safe.
 */
final class OpenRequests {
    /** The patience for a URL that an earlier page waited for in vain. */
    private static final long SHORT_PATIENCE = Duration.ofSeconds(1).toNanos();

    interface Work {
        PageNetwork.@Nullable Reply get() throws InterruptedException, IOException;
    }

    /** One request. Its worker and the page's thread share it. */
    final class Request implements SideRequests.Listener {
        final WebUrl url;
        final Purpose purpose;
        final boolean isOwn;
        private final boolean wasSilentBefore;
        private final long askedAt = System.nanoTime();
        private volatile long sentAt;
        private volatile @Nullable Runnable cancel;
        private @Nullable Thread worker;
        private volatile boolean isOverdue;
        private volatile boolean wasGivenUp;

        private Request(WebUrl url, Purpose purpose) {
            this.url = url;
            this.purpose = purpose;
            this.isOwn = SignedInScope.isSameSite(page.url(), url);
            this.wasSilentBefore = Boolean.TRUE.equals(silent.get(kindOf(url)));
        }

        @Override
        public void inFlight(Runnable action) {
            sentAt = System.nanoTime();
            cancel = action;
            if (Thread.currentThread().isInterrupted()) {
                action.run();
            }
        }

        @Override
        public void landed(Runnable action) {
            cancel = null;
        }

        /** The crawl waits for its own site in any case, but not for another that wants long pauses. */
        @Override
        public @Nullable Duration longestWait() {
            return isOwn ? null : Duration.ofNanos(timeout / 3);
        }

        /** Gets the answer on the calling thread, and returns null if the request is given up first. */
        PageNetwork.@Nullable Reply run(Work work) throws IOException {
            setWorker(Thread.currentThread());
            try {
                return wasGivenUp ? null : work.get();
            } catch (InterruptedException givenUp) {
                return null;
            } finally {
                setWorker(null);
                // The thread goes on to write to the browser.
                Thread.interrupted();
            }
        }

        private synchronized void setWorker(@Nullable Thread thread) {
            worker = thread;
        }

        /** Returns whether the browser must hear nothing of it. A script would take a failure for an answer, and ask again. */
        boolean staysUnanswered() {
            return wasGivenUp && purpose == Purpose.DATA;
        }

        void ended() {
            if (open.remove(this) && wasSilentBefore && !wasGivenUp) {
                silent.put(kindOf(url), false, 1);
            }
        }

        private boolean isInFlight() {
            return cancel != null;
        }

        /** Returns whether the page's content may be in its answer. */
        private boolean isNeeded() {
            return purpose == Purpose.DATA || (purpose == Purpose.SCRIPT && isOwn);
        }

        private void giveUp() {
            wasGivenUp = true;
            isOverdue = true;
            page.network().unanswered(url, purpose);
            if (isInFlight() && System.nanoTime() - sentAt > patience()) {
                silent.put(kindOf(url), true, 1);
            }
            stop();
        }

        private long patience() {
            // The page cannot do without its own script, and a script that is still coming blocks its parser.
            boolean isOwnScript = isOwn && purpose == Purpose.SCRIPT;
            return wasSilentBefore && !isOwnScript ? Math.min(SHORT_PATIENCE, timeout / 3) : timeout / 3;
        }

        private synchronized void stop() {
            if (worker != null) {
                worker.interrupt();
            }
            Runnable action = cancel;
            if (action != null) {
                action.run();
            }
        }
    }

    private final PageToRender page;
    private final long timeout;
    private final LruCache<Boolean> silent;
    private final Set<Request> open = ConcurrentHashMap.newKeySet();
    private volatile boolean hasStalled;

    /** @param silent the URLs that pages have waited for in vain. All pages share it */
    OpenRequests(PageToRender page, Duration timeout, LruCache<Boolean> silent) {
        this.page = page;
        this.timeout = timeout.toNanos();
        this.silent = silent;
    }

    /** A long poll often has a session's id in its path. */
    private static String kindOf(WebUrl url) {
        return url.origin() + url.path().replaceAll("/(?=[^/]*\\d)[^/]*+|(?<=\\w)/[^/.]{8,}+(?!\\.)", "/*");
    }

    Request add(WebUrl url, Purpose purpose) {
        Request request = new Request(url, purpose);
        open.add(request);
        return request;
    }

    /** Returns whether the browser waits for a request that may never be answered. */
    boolean hasStalled() {
        return hasStalled;
    }

    boolean anyIsAwaited() {
        return open.stream().anyMatch(request -> !request.isOverdue);
    }

    /** Returns whether an overdue request may still be answered. */
    boolean anyIsOverdue() {
        return open.stream().anyMatch(request -> request.isOverdue && !request.wasGivenUp);
    }

    /** The same for those to the page's own site that no earlier page has waited for in vain. They may just be slow. */
    boolean anyMayBeSlow() {
        return open.stream()
                .anyMatch(request ->
                        request.isOverdue && !request.wasGivenUp && request.isOwn && !request.wasSilentBefore);
    }

    boolean waitOnlyForPoliteness() {
        return anyIsAwaited() && open.stream().noneMatch(request -> request.isInFlight() && !request.isOverdue);
    }

    /** For the page's thread. */
    void checkForStalls(long now) {
        for (Request request : open) {
            if (request.wasGivenUp) {
                continue;
            }
            boolean isSilent = request.isInFlight() && now - request.sentAt > request.patience();
            if (isSilent && request.isNeeded()) {
                request.isOverdue = true;
                hasStalled = true;
            }
            boolean holdsASlot = isSilent && request.purpose == Purpose.DATA && isInTheWay(request, now);
            boolean waitedTooLong = !request.isOwn && !request.isInFlight() && now - request.askedAt > timeout;
            if ((isSilent && !request.isNeeded()) || holdsASlot || waitedTooLong) {
                hasStalled |= request.purpose == Purpose.DATA;
                request.giveUp();
            }
        }
    }

    /** Returns whether the page's other requests to a request's host have long had no turn there. */
    private boolean isInTheWay(Request overdue, long now) {
        boolean othersWait = false;
        for (Request other : open) {
            if (!other.isOverdue && other.url.host().equals(overdue.url.host())) {
                if (other.isInFlight()) {
                    return false;
                }
                othersWait |= now - other.askedAt > overdue.patience();
            }
        }
        return othersWait;
    }

    /** Cancels all that are open, and notes them as unanswered. */
    void giveUpAll() {
        open.stream().filter(request -> !request.wasGivenUp).forEach(Request::giveUp);
    }

    void cancelAll() {
        for (Request request : open) {
            request.wasGivenUp = true;
            request.stop();
        }
    }
}
