package dev.bloomcrawl.worker;

import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.Failure.Outlook;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.frontier.Evidence;
import dev.bloomcrawl.frontier.Frontier;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.frontier.Lease.Purpose;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.shard.Shard;
import dev.bloomcrawl.store.MetadataKey.Topic;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.QueuedUrl.Kind;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.WebUrl;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the one request of a lease, and classifies its outcome. It never waits: for a retry, or for an origin that may
 * be down, it hands the lease back to the frontier.
 */
final class RetryingFetcher {
    private static final Logger LOG = LoggerFactory.getLogger(RetryingFetcher.class);
    private static final Duration LONGEST_RETRY_WAIT = Duration.ofMinutes(5);

    /** A cache in front of the site would hide that it is down. */
    private static final Map<String, String> PROBE_HEADERS = Map.of("Cache-Control", "no-cache");

    /** Tries again a login that was unavailable. It does nothing if there is a session by now. */
    interface LoginRetry {
        void run() throws Visitor.Unavailable, InterruptedException;
    }

    /** By origin: the login that it was last found to be waiting for. */
    private final Map<String, LoginRetry> awaitingLogin = new ConcurrentHashMap<>();

    private final WorkerContext context;
    final Fetcher fetcher;
    private final Shard shard;
    private final int retries;

    RetryingFetcher(WorkerContext context) {
        this.context = context;
        this.fetcher = context.fetcher();
        this.shard = context.shard();
        this.retries = context.settings().fetch().retries();
    }

    /**
     * Returns the final result, for the caller to close, or null if the lease has been ended.
     *
     * @param ownPage it is one of the crawl's own pages, so a probe may ask for it again
     */
    @Nullable
    FetchResult ask(Lease lease, Map<String, String> conditions, BodyRule rule, boolean ownPage) {
        if (lease.confirmedFailure() instanceof FetchResult confirmed) {
            return confirmed;
        }
        FetchResult response = send(lease, lease.url(), conditions, rule);
        if (response == null) {
            return null;
        }
        boolean handedOn = false;
        try {
            Evidence evidence =
                    response.status() == 429 && isOutward(lease) ? Evidence.UP : evidenceOf(lease, response, ownPage);
            lease.showed(evidence, evidence.isFailure() ? response.outcome() : "");
            if (evidence == Evidence.GOOD_PAGE && !lease.goodPageIsSaved()) {
                shard.log.put(Topic.ANSWERED.of(lease.origin()), lease.url().toString());
            }
            if (outlookOf(response) == Outlook.STALE_CONNECTION) {
                shard.frontier.againOnNewConnection(lease);
                return null;
            }
            if (obeyRefusal(lease, response)) {
                return null;
            }
            // An outward host that turns robots away is not asked twice.
            boolean turnedAway = evidence == Evidence.UP && response.status() == 429;
            boolean lastTry = !isRetryable(lease, response) || lease.attempts() >= retries || turnedAway;
            if (evidence.isFailure() && shard.frontier.putOffFailure(lease, response, lastTry)) {
                handedOn = true;
                return null;
            }
            if (!lastTry) {
                Failure failure = response.failure();
                retry(lease, response.outcome(), failure != null && failure.error() == FetchError.DNS);
            }
            handedOn = lastTry;
            return lastTry ? response : null;
        } finally {
            if (!handedOn) {
                response.close();
            }
        }
    }

    /**
     * Has a page tried again because something that it needs could not be fetched, and ends its lease. Returns false, and
     * does nothing, if the page has had all its tries.
     */
    boolean tryAgainFor(Lease lease, String cause) {
        if (lease.attempts() >= retries) {
            return false;
        }
        // A later good response must show that the origin is up before the last try.
        lease.showed(Evidence.FAILURE, cause);
        if (!shard.frontier.putOffFailure(lease, () -> {}, false)) {
            retry(lease, cause, false);
        }
        return true;
    }

    /** Ends a lease that could not go on because the login did not answer. It is an outage like any other, and costs no page. */
    void waitOutLogin(Lease lease, Visitor.Unavailable cause, LoginRetry retry) {
        awaitingLogin.put(lease.origin(), retry);
        showLoginIsDown(lease, cause);
        shard.frontier.putOffFailure(lease, () -> {}, false);
    }

    /** While its login is down, an origin is not back just because it answers. So its probes try the login first. */
    private void probeLogin(Lease lease, LoginRetry retry) {
        shard.frontier.releaseSlots(lease);
        try {
            retry.run();
            awaitingLogin.remove(lease.origin(), retry);
        } catch (Visitor.Unavailable e) {
            showLoginIsDown(lease, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the crawl has ended");
        }
        shard.frontier.probed(lease);
    }

    private static void showLoginIsDown(Lease lease, Visitor.Unavailable cause) {
        lease.showed(Evidence.OWN_FAILURE, "the login is unavailable: " + cause.getMessage());
    }

    /** Asks for a URL only to learn whether its origin is up, and ends the lease. */
    void probe(Lease lease, WebUrl url) {
        LoginRetry login = awaitingLogin.get(lease.origin());
        if (login != null) {
            probeLogin(lease, login);
            return;
        }
        try (FetchResult response = send(lease, url, PROBE_HEADERS, BodyRule.NONE)) {
            if (response != null) {
                Evidence evidence = evidenceOf(lease, response, false);
                lease.showed(
                        evidence == Evidence.NONE && response.status() != 0 ? Evidence.UP : evidence,
                        response.outcome());
                if (!obeyRefusal(lease, response)) {
                    shard.frontier.probed(lease);
                }
            }
        }
    }

    /** Returns null, and ends the lease, if the host's server has all the requests that it may have. */
    private @Nullable FetchResult send(Lease lease, WebUrl url, Map<String, String> headers, BodyRule rule) {
        FetchResult response;
        try {
            if (lease.needsAddress() && !shard.frontier.enterServer(lease, fetcher.addressOf(url))) {
                return null;
            }
            // The connection that failed may still be in the pool.
            boolean newConnection = lease.needsNewConnection() || lease.attempts() > 0;
            response = fetcher.fetch(
                    FetchRequest.get(url, headers), rule, newConnection, () -> shard.frontier.sending(lease));
        } catch (UnknownHostException e) {
            response = fetcher.unresolved(e);
        }
        lease.asked(response.status() != 0, response.failure() == null && !response.isOverloaded());
        report(lease, url, response);
        return response;
    }

    private void report(Lease lease, WebUrl url, FetchResult response) {
        Consumer<Attempt> watcher = context.watcher();
        if (watcher != null && outlookOf(response) != Outlook.STALE_CONNECTION) {
            // It is no fault to have no robots.txt.
            boolean failed = response.failure() != null
                    || response.isOverloaded()
                    || response.status() >= (lease.purpose() == Purpose.QUEUED_URL ? 400 : 500);
            watcher.accept(new Attempt(url, response.elapsedMillis(), failed ? response.outcome() : null));
        }
    }

    /** Slows down for a host that asks for it. Returns true if it has parked the origin instead, which ends the lease. */
    private boolean obeyRefusal(Lease lease, FetchResult response) {
        Failure failure = response.failure();
        if (failure != null && failure.outlook() == Outlook.FORBIDDEN) {
            shard.frontier.park(lease, failure.detail());
            return true;
        }
        if (response.isOverloaded()) {
            Duration pause = response.retryAfter();
            if (isOutward(lease) && pause.compareTo(context.settings().fetch().outageWait()) > 0) {
                shard.frontier.park(
                        lease,
                        "HTTP " + response.status() + " with Retry-After of " + pause.toSeconds()
                                + " s, over fetch.outage_wait");
                return true;
            }
            if (pause.compareTo(Frontier.LONGEST_WAIT) > 0) {
                if (lease.purpose() == Purpose.QUEUED_URL) {
                    // Move this URL to the end, or its long Retry-After would park the origin at the start of every
                    // run.

                    shard.log.appendAndAwaitRoom(commit -> commit.moveToEnd(lease.entry()));
                }
                shard.frontier.park(
                        lease,
                        "HTTP " + response.status() + " with Retry-After of " + pause.toSeconds()
                                + " s, over ten minutes");
                return true;
            }
            shard.frontier.slowDown(lease, pause);
        }
        return false;
    }

    /** Returns whether a lease is for a link that is only checked. */
    private boolean isOutward(Lease lease) {
        return lease.purpose() == Purpose.QUEUED_URL
                && lease.entry().kind() == Kind.PAGE
                && context.settings().scope().checkExternal()
                && !context.policy().scope.reaches(lease.url().host());
    }

    private void retry(Lease lease, String cause, boolean lookUpFailed) {
        LOG.info("will retry {} after {}", lease.url(), cause);
        long wait = context.firstRetryWait().toNanos() << Math.min(lease.attempts(), 20);
        if (lookUpFailed && lease.attempts() == retries - 1) {
            // At least the last try must reach the resolver, and not the JVM's memory of its failure.
            wait = Math.max(wait, fetcher.dnsFailureCacheTime().toNanos());
        }
        long nextTry = context.clock().now() + Math.min(wait, LONGEST_RETRY_WAIT.toNanos());
        if (lease.purpose() == Purpose.ROBOTS) {
            shard.frontier.robotsFailed(lease, nextTry);
            return;
        }
        QueuedUrl later = lease.entry().afterFailure(nextTry);
        shard.log.appendAndAwaitRoom(commit -> {
            commit.rewrite(later);
            commit.totals().add(Count.RETRIES, 1);
        });
        shard.frontier.again(lease, later);
    }

    private static Evidence evidenceOf(Lease lease, FetchResult response, boolean ownPage) {
        Failure failure = response.failure();
        int status = response.status();
        if (outlookOf(response) == Outlook.NO_DESCRIPTORS) {
            return Evidence.OWN_FAILURE;
        }
        if (lease.refreshesRobots() || outlookOf(response) == Outlook.STALE_CONNECTION) {
            return Evidence.NONE;
        }
        if (failure != null && failure.error() == FetchError.TIMEOUT && status / 100 == 2) {
            // The origin answers, but this body is slow or endless.
            return Evidence.NONE;
        }
        if (isRetryable(lease, response) || (failure != null && status == 0)) {
            return Evidence.FAILURE;
        }
        if (lease.purpose() == Purpose.ROBOTS && response.redirect() != null) {
            return Evidence.NONE;
        }
        return ownPage && (status / 100 == 2 || status == 304) && response.botCheck() == null
                ? Evidence.GOOD_PAGE
                : Evidence.UP;
    }

    /** Returns whether a retry may succeed. A bot check and a refresh of robots.txt are never retried. */
    private static boolean isRetryable(Lease lease, FetchResult response) {
        int status = response.status();
        boolean unsupported = (status == 501 || status == 505) && lease.purpose() != Purpose.ROBOTS;
        return response.botCheck() == null
                && !lease.refreshesRobots()
                && (outlookOf(response) == Outlook.MAY_PASS
                        || status == 408
                        || status == 429
                        || (status / 100 == 5 && !unsupported));
    }

    private static @Nullable Outlook outlookOf(FetchResult response) {
        Failure failure = response.failure();
        return failure == null ? null : failure.outlook();
    }
}
