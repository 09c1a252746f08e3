package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.Answer;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.Failure.Outlook;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.frontier.Evidence;
import dev.bloomcrawl.frontier.Frontier;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.frontier.Lease.Purpose;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.store.Note.Topic;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.WebUrl;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a lease's request, and deals with every outcome that calls for waiting: retries, outages and parking. */
final class Requests {
    private static final Logger LOG = LoggerFactory.getLogger(Requests.class);
    private static final Duration LONGEST_RETRY_WAIT = Duration.ofMinutes(5);

    /** A cache in front of the site would hide that it is down. */
    private static final Map<String, String> PROBE_HEADERS = Map.of("Cache-Control", "no-cache");

    final Fetcher fetcher;
    private final Shard shard;
    private final int retries;
    private final Environment environment;

    Requests(Fetcher fetcher, Shard shard, int retries, Environment environment) {
        this.fetcher = fetcher;
        this.shard = shard;
        this.retries = retries;
        this.environment = environment;
    }

    /**
     * Returns the last answer that there will be, for the caller to close, or null if the lease has been ended.
     *
     * @param ownPage it is one of the crawl's own pages, so a probe may ask for it again
     */
    @Nullable
    Answer ask(Lease lease, Map<String, String> conditions, BodyRule rule, boolean ownPage) {
        if (lease.confirmedFailure() instanceof Answer confirmed) {
            return confirmed;
        }
        Answer answer = send(lease, lease.url(), conditions, rule);
        if (answer == null) {
            return null;
        }
        boolean handedOn = false;
        try {
            Evidence evidence = evidenceOf(lease, answer, ownPage);
            lease.showed(evidence, evidence.isFailure() ? answer.outcome() : "");
            if (evidence == Evidence.GOOD_PAGE && !lease.goodPageIsSaved()) {
                shard.log.put(Topic.ANSWERED.of(lease.origin()), lease.url().toString());
            }
            if (outlookOf(answer) == Outlook.STALE_CONNECTION) {
                shard.frontier.againOnNewConnection(lease);
                return null;
            }
            if (obeyRefusal(lease, answer)) {
                return null;
            }
            boolean lastTry = !mayPass(lease, answer) || lease.attempts() >= retries;
            if (evidence.isFailure() && shard.frontier.putOffFailure(lease, answer, lastTry)) {
                handedOn = true;
                return null;
            }
            if (!lastTry) {
                retry(lease, answer);
            }
            handedOn = lastTry;
            return lastTry ? answer : null;
        } finally {
            if (!handedOn) {
                answer.close();
            }
        }
    }

    /** Asks for a URL only to learn whether its origin is up, and ends the lease. */
    void probe(Lease lease, WebUrl url) {
        try (Answer answer = send(lease, url, PROBE_HEADERS, BodyRule.NONE)) {
            if (answer != null) {
                Evidence evidence = evidenceOf(lease, answer, false);
                lease.showed(
                        evidence == Evidence.NONE && answer.status() != 0 ? Evidence.UP : evidence, answer.outcome());
                if (!obeyRefusal(lease, answer)) {
                    shard.frontier.probed(lease);
                }
            }
        }
    }

    /** Returns null, and ends the lease, if the host's server has all the requests that it may have. */
    private @Nullable Answer send(Lease lease, WebUrl url, Map<String, String> headers, BodyRule rule) {
        Answer answer;
        try {
            if (lease.needsAddress() && !shard.frontier.enterServer(lease, fetcher.addressOf(url))) {
                return null;
            }
            // The connection that failed may still be in the pool.
            boolean newConnection = lease.needsNewConnection() || lease.attempts() > 0;
            answer = fetcher.fetch(url, headers, rule, newConnection, () -> shard.frontier.sending(lease));
        } catch (UnknownHostException e) {
            answer = fetcher.unresolved(e);
        }
        lease.asked(answer.status() != 0, answer.failure() == null && !answer.isOverloaded());
        report(lease, url, answer);
        return answer;
    }

    private void report(Lease lease, WebUrl url, Answer answer) {
        Consumer<Hooks.Attempt> watcher = environment.hooks().attempts();
        if (watcher != null && outlookOf(answer) != Outlook.STALE_CONNECTION) {
            // It is no fault to have no robots.txt.
            boolean failed = answer.failure() != null
                    || answer.isOverloaded()
                    || answer.status() >= (lease.purpose() == Purpose.QUEUED_URL ? 400 : 500);
            watcher.accept(new Hooks.Attempt(url, answer.elapsedMillis(), failed ? answer.outcome() : null));
        }
    }

    /** Slows down for a host that asks for it. Returns true if it has parked the origin instead, which ends the lease. */
    private boolean obeyRefusal(Lease lease, Answer answer) {
        Failure failure = answer.failure();
        if (failure != null && failure.outlook() == Outlook.FORBIDDEN) {
            shard.frontier.park(lease, failure.detail());
            return true;
        }
        if (answer.isOverloaded()) {
            Duration pause = answer.retryAfter();
            if (pause.compareTo(Frontier.LONGEST_WAIT) > 0) {
                if (lease.purpose() == Purpose.QUEUED_URL) {
                    // If only this URL asks for so long, it must not park the host anew in every run.
                    shard.log.appendAndAwaitRoom(commit -> commit.moveToEnd(lease.entry()));
                }
                shard.frontier.park(
                        lease,
                        "HTTP " + answer.status() + " with Retry-After of " + pause.toSeconds()
                                + " s, over ten minutes");
                return true;
            }
            shard.frontier.slowDown(lease, pause);
        }
        return false;
    }

    private void retry(Lease lease, Answer answer) {
        LOG.info("will retry {} after {}", lease.url(), answer.outcome());
        long wait = environment.firstRetryWait().toNanos() << Math.min(lease.attempts(), 20);
        Failure failure = answer.failure();
        if (failure != null && failure.error() == FetchError.DNS && lease.attempts() == retries - 1) {
            // At least the last try must reach the resolver, and not the JVM's memory of its failure.
            wait = Math.max(wait, environment.network().failureCacheTime().toNanos());
        }
        long nextTry = environment.clock().now() + Math.min(wait, LONGEST_RETRY_WAIT.toNanos());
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

    private static Evidence evidenceOf(Lease lease, Answer answer, boolean ownPage) {
        Failure failure = answer.failure();
        int status = answer.status();
        if (outlookOf(answer) == Outlook.NO_DESCRIPTORS) {
            return Evidence.OWN_FAILURE;
        }
        if (lease.refreshesRobots() || outlookOf(answer) == Outlook.STALE_CONNECTION) {
            return Evidence.NONE;
        }
        if (failure != null && failure.error() == FetchError.TIMEOUT && status / 100 == 2) {
            // The origin answers, but this body is slow or endless.
            return Evidence.NONE;
        }
        if (mayPass(lease, answer) || (failure != null && status == 0)) {
            return Evidence.FAILURE;
        }
        if (lease.purpose() == Purpose.ROBOTS && answer.redirect() != null) {
            return Evidence.NONE;
        }
        return ownPage && (status / 100 == 2 || status == 304) && answer.botCheck() == null
                ? Evidence.GOOD_PAGE
                : Evidence.UP;
    }

    /** A bot check is never asked again, and a failed refresh of robots.txt only leaves the old rules in force. */
    private static boolean mayPass(Lease lease, Answer answer) {
        int status = answer.status();
        boolean unsupported = (status == 501 || status == 505) && lease.purpose() != Purpose.ROBOTS;
        return answer.botCheck() == null
                && !lease.refreshesRobots()
                && (outlookOf(answer) == Outlook.MAY_PASS
                        || status == 408
                        || status == 429
                        || (status / 100 == 5 && !unsupported));
    }

    private static @Nullable Outlook outlookOf(Answer answer) {
        Failure failure = answer.failure();
        return failure == null ? null : failure.outlook();
    }
}
