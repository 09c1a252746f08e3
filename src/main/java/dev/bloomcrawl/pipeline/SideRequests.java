package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Frontier;
import dev.bloomcrawl.core.frontier.Permit;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.Failure.Outlook;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.fetch.RobotsRules;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes the requests that are in no queue: those of a page's scripts, and of a login. Each passes politeness and
 * the address guard, and a script's passes robots.txt and {@code scope.exclude} too. The calling thread waits for its permit. Thread-safe.
 */
public final class SideRequests {
    /** A rule keeps a request from being made. */
    public static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        /** The cause may pass, as when robots.txt could not be fetched. */
        public final boolean mayPass;

        /** It says nothing of the next request to that origin. */
        private final boolean isForThisRequest;

        Refusal(String cause, boolean mayPass) {
            this(cause, false, mayPass);
        }

        private Refusal(String cause, boolean isForThisRequest, boolean mayPass) {
            super(cause, null, false, false);
            this.isForThisRequest = isForThisRequest;
            this.mayPass = mayPass;
        }
    }

    /** Hears when a request starts and stops to be in flight. Until then it only waits for politeness. */
    public interface Listener {
        Listener NONE = new Listener() {};

        default void inFlight(Runnable cancel) {}

        default void landed(Runnable cancel) {}

        /** Returns the longest pause of a host that the request waits out, or null for any. */
        default @Nullable Duration longestWait() {
            return null;
        }
    }

    private record RobotsFailure(long until, Refusal refusal) {}

    private final WorkerContext context;
    private final RobotsHandler robots;
    private final Frontier frontier;
    private final KeyedLocks robotsLocks = new KeyedLocks();
    private final LruCache<RobotsFailure> robotsFailures = new LruCache<>(1024);

    public SideRequests(WorkerContext context, RobotsHandler robots) {
        this.context = context;
        this.robots = robots;
        this.frontier = context.shard().frontier;
    }

    /** Returns the result, which the caller closes. It follows no redirect. */
    public FetchResult fetch(FetchRequest request, BodyRule bodies, Listener listener)
            throws Refusal, InterruptedException {
        WebUrl url = request.url();
        if (context.policy().scope.isExcluded(url)) {
            throw new Refusal(SkipReason.EXCLUDED.description(), false);
        }
        if (context.policy().signedIn.forbids(url)) {
            throw new Refusal(SkipReason.UNSAFE.description(), false);
        }
        return fetchPolitely(request, bodies, true, listener);
    }

    /** The same for a login. The user has named it, so neither {@code scope.exclude} nor its site's Disallow holds. */
    public FetchResult fetchForLogin(FetchRequest request, WebUrl site, Listener listener)
            throws Refusal, InterruptedException {
        BodyRule bodies = BodyRule.all(context.settings().limits().maxBody(), false);
        return fetchPolitely(request, bodies, !SignedInScope.isSameSite(site, request.url()), listener);
    }

    private FetchResult fetchPolitely(FetchRequest request, BodyRule bodies, boolean obeysDisallow, Listener listener)
            throws Refusal, InterruptedException {
        WebUrl url = request.url();
        Duration crawlDelay = Duration.ZERO;
        if (context.settings().politeness().robots()) {
            RobotsRules rules = rulesOf(url.origin(), listener);
            crawlDelay = rules.crawlDelay();
            if (obeysDisallow && !rules.allows(url)) {
                throw new Refusal(SkipReason.ROBOTS.description(), false);
            }
            if (crawlDelay.compareTo(Frontier.LONGEST_WAIT) > 0) {
                throw new Refusal("behind a Crawl-delay of over ten minutes", false);
            }
        }
        return send(request, bodies, crawlDelay, listener);
    }

    private RobotsRules rulesOf(String origin, Listener listener) throws Refusal, InterruptedException {
        try (KeyedLocks.Locked ignored = robotsLocks.lock(origin)) {
            RobotsRules known = robots.known(origin);
            if (known != null) {
                return known;
            }
            RobotsFailure failed = robotsFailures.get(origin);
            if (failed != null && context.clock().now() < failed.until()) {
                throw failed.refusal();
            }
            try {
                return robots.remember(origin, robotsTextOf(origin, listener));
            } catch (Refusal refusal) {
                // A page's other requests share this failure. It is forgotten before that page is tried again.
                long life = refusal.mayPass
                        ? context.firstRetryWait().toNanos()
                        : Duration.ofHours(1).toNanos();
                if (!refusal.isForThisRequest) {
                    robotsFailures.put(origin, new RobotsFailure(context.clock().now() + life, refusal), 1);
                }
                throw refusal;
            }
        }
    }

    private String robotsTextOf(String origin, Listener listener) throws Refusal, InterruptedException {
        WebUrl url = WebUrl.restore(origin + "/robots.txt");
        for (int redirects = 0; ; redirects++) {
            try (FetchResult response =
                    send(FetchRequest.get(url, Map.of()), RobotsAnswer.BODY, Duration.ZERO, listener)) {
                RobotsAnswer answer = RobotsAnswer.of(url, redirects, response);
                if (answer instanceof RobotsAnswer.Rules rules) {
                    return rules.text();
                }
                if (answer instanceof RobotsAnswer.Unreachable unreachable) {
                    throw new Refusal("on a host whose " + unreachable.cause(), true);
                }
                url = ((RobotsAnswer.Moved) answer).target();
            }
        }
    }

    private FetchResult send(FetchRequest request, BodyRule bodies, Duration crawlDelay, Listener listener)
            throws Refusal, InterruptedException {
        // A POST that dies on an old connection cannot safely be sent again, so it takes a new one.
        FetchResult response = sendOnce(request, bodies, crawlDelay, request.body() != null, listener);
        Failure failure = response.failure();
        if (failure != null
                && failure.outlook() == Outlook.STALE_CONNECTION
                && !Thread.currentThread().isInterrupted()) {
            response.close();
            response = sendOnce(request, bodies, crawlDelay, true, listener);
        } else if (failure != null && failure.outlook() == Outlook.FORBIDDEN) {
            response.close();
            throw new Refusal("refused: " + failure.detail(), false);
        }
        if (Thread.interrupted()) {
            response.close();
            throw new InterruptedException();
        }
        return response;
    }

    private FetchResult sendOnce(
            FetchRequest request, BodyRule bodies, Duration crawlDelay, boolean newConnection, Listener listener)
            throws Refusal, InterruptedException {
        Fetcher fetcher = context.fetcher();
        Permit permit;
        try {
            permit = frontier.sidePermits.await(
                    request.url().host(), fetcher.addressOf(request.url()), crawlDelay, listener.longestWait());
        } catch (UnknownHostException e) {
            return fetcher.unresolved(e);
        }
        if (permit == null) {
            throw new Refusal("on another site, which wants a pause of over a third of render.timeout", true, false);
        }
        Runnable[] cancel = {() -> {}};
        try {
            FetchResult response = fetcher.fetch(request, bodies, newConnection, new FetchRequest.Listener() {
                @Override
                public void sending() {
                    frontier.sending(permit);
                }

                @Override
                public void cancellable(Runnable action) {
                    cancel[0] = action;
                    listener.inFlight(action);
                }
            });
            permit.asked(response.status() != 0, response.failure() == null && !response.isOverloaded());
            if (response.isOverloaded()) {
                frontier.slowDown(permit, Collections.min(List.of(response.retryAfter(), Frontier.LONGEST_WAIT)));
            }
            return response;
        } finally {
            listener.landed(cancel[0]);
            frontier.sidePermits.end(permit);
        }
    }
}
