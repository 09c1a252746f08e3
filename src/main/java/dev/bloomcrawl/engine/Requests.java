package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.Answer;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.Failure.Outlook;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.frontier.Frontier;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.Totals.Count;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a lease's request, and deals with every outcome that calls for waiting: retries, slowing down and parking. */
final class Requests {
    private static final Logger LOG = LoggerFactory.getLogger(Requests.class);
    private static final Duration LONGEST_RETRY_WAIT = Duration.ofMinutes(5);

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

    /** Returns the last answer that there will be, for the caller to close, or null if the lease has been ended. */
    @Nullable
    Answer ask(Lease lease, Map<String, String> conditions, BodyRule rule) {
        // The connection that failed may still be in the pool.
        boolean newConnection = lease.needsNewConnection() || lease.attempts() > 0;
        Answer answer =
                fetcher.fetch(lease.url(), conditions, rule, newConnection, () -> shard.frontier.sending(lease));
        boolean last = false;
        try {
            lease.asked(answer.failure() == null && !answer.isOverloaded());
            report(lease, answer);
            last = !putOff(lease, answer);
            return last ? answer : null;
        } finally {
            if (!last) {
                answer.close();
            }
        }
    }

    void park(Lease lease, String cause) {
        LOG.warn("{} is parked: {}", lease.origin(), cause);
        shard.frontier.park(lease, cause);
    }

    static String describe(Answer answer) {
        Failure failure = answer.failure();
        return failure == null ? "HTTP " + answer.status() : failure.error().label() + ": " + failure.detail();
    }

    private void report(Lease lease, Answer answer) {
        Consumer<Hooks.Attempt> watcher = environment.hooks().attempts();
        Failure failure = answer.failure();
        if (watcher != null && (failure == null || failure.outlook() != Outlook.STALE_CONNECTION)) {
            // It is no fault to have no robots.txt.
            boolean failed =
                    failure != null || answer.isOverloaded() || answer.status() >= (lease.isForRobots() ? 500 : 400);
            watcher.accept(new Hooks.Attempt(lease.url(), answer.elapsedMillis(), failed ? describe(answer) : null));
        }
    }

    private boolean putOff(Lease lease, Answer answer) {
        Failure failure = answer.failure();
        Outlook outlook = failure == null ? null : failure.outlook();
        if (outlook == Outlook.STALE_CONNECTION) {
            shard.frontier.againOnNewConnection(lease);
            return true;
        }
        if (failure != null && outlook == Outlook.FORBIDDEN) {
            park(lease, failure.detail());
            return true;
        }
        if (answer.isOverloaded()) {
            Duration pause = answer.retryAfter();
            if (pause.compareTo(Frontier.LONGEST_WAIT) > 0) {
                if (!lease.isForRobots()) {
                    // If only this URL asks for so long, it must not park the host anew in every run.
                    shard.log.appendAndAwaitRoom(commit -> commit.moveToEnd(lease.entry()));
                }
                park(
                        lease,
                        "HTTP " + answer.status() + " with Retry-After of " + pause.toSeconds()
                                + " s, over ten minutes");
                return true;
            }
            shard.frontier.slowDown(lease, pause);
        }
        boolean mayPass = outlook == Outlook.MAY_PASS || mayPass(answer.status(), lease.isForRobots());
        if (mayPass && lease.attempts() < retries) {
            retry(lease, answer);
            return true;
        }
        return false;
    }

    private void retry(Lease lease, Answer answer) {
        LOG.info("will retry {} after {}", lease.url(), describe(answer));
        long wait = environment.firstRetryWait().toNanos() << Math.min(lease.attempts(), 20);
        long nextTry = environment.clock().now() + Math.min(wait, LONGEST_RETRY_WAIT.toNanos());
        if (lease.isForRobots()) {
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

    private static boolean mayPass(int status, boolean forRobots) {
        boolean unsupported = status == 501 || status == 505;
        return status == 408 || status == 429 || (status / 100 == 5 && (forRobots || !unsupported));
    }
}
