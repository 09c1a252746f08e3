package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Evidence;
import dev.bloomcrawl.core.frontier.Frontier;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.frontier.Lease.Purpose;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.CookieRule;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.Failure.Outlook;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.model.FetchError;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the one request of a lease, and judges whether its answer is final. It never waits. */
public final class RetryingFetcher {

    /** A cache in front of the site would hide that it is down. */
    private static final Map<String, String> PROBE_HEADERS = Map.of("Cache-Control", "no-cache");

    private final WorkerContext context;
    final Fetcher fetcher;
    private final Shard shard;
    private final int retries;

    public RetryingFetcher(WorkerContext context) {
        this.context = context;
        this.fetcher = context.fetcher();
        this.shard = context.shard();
        this.retries = context.settings().fetch().retries();
    }

    /**
     * Returns the final response, for the caller to close.
     *
     * @param ownPage it is one of the crawl's own pages, so a probe may ask for it again
     */
    Next<FetchResult> ask(Lease lease, Map<String, String> conditions, BodyRule rule, boolean ownPage) {
        if (lease.confirmedFailure() instanceof FetchResult confirmed) {
            return Next.proceed(confirmed);
        }
        return send(lease, lease.url(), conditions, rule).then(response -> {
            try {
                return judge(lease, response, ownPage);
            } catch (RuntimeException e) {
                response.close();
                throw e;
            }
        });
    }

    private Next<FetchResult> judge(Lease lease, FetchResult response, boolean ownPage) {
        // An outward host that turns robots away is not asked twice.
        boolean turnedAway = response.status() == 429 && isOutward(lease);
        Evidence evidence = turnedAway ? Evidence.UP : evidenceOf(lease, response, ownPage);
        lease.showed(evidence, evidence.isFailure() ? response.outcome() : "");
        if (evidence == Evidence.GOOD_PAGE && !lease.goodPageIsSaved()) {
            shard.log.put(Topic.ANSWERED.of(lease.origin()), lease.url().toString());
        }
        Optional<Outcome> early = outlookOf(response) == Outlook.STALE_CONNECTION
                ? Optional.of(new Outcome.GiveBack(true))
                : obeyRefusal(lease, response);
        if (early.isPresent()) {
            response.close();
            return Next.end(early.get());
        }
        boolean lastTry = !isRetryable(lease, response) || lease.attempts() >= retries || turnedAway;
        if (lastTry && !(evidence.isFailure() && shard.frontier.suspectsOutage(lease))) {
            return Next.proceed(response);
        }
        // At least the last try must reach the resolver, and not the JVM's memory of its failure.
        Failure failure = response.failure();
        boolean waitsForDns = failure != null && failure.error() == FetchError.DNS && lease.attempts() == retries - 1;
        return Next.end(new Outcome.Retry(
                response.outcome(), response, lastTry, waitsForDns ? fetcher.dnsFailureCacheTime() : Duration.ZERO));
    }

    /** Asks for a URL only to learn whether its origin is up. */
    Outcome probe(Lease lease, WebUrl url) {
        return send(lease, url, PROBE_HEADERS, BodyRule.NONE).finish(response -> {
            try (response) {
                Evidence evidence = evidenceOf(lease, response, false);
                lease.showed(
                        evidence == Evidence.NONE && response.status() != 0 ? Evidence.UP : evidence,
                        response.outcome());
                return obeyRefusal(lease, response).orElse(Outcome.GIVE_BACK);
            }
        });
    }

    /** Sends nothing if the host's server has all the requests that it may have. */
    private Next<FetchResult> send(Lease lease, WebUrl url, Map<String, String> headers, BodyRule rule) {
        FetchResult response;
        try {
            if (lease.needsAddress() && !shard.frontier.enterServer(lease, fetcher.addressOf(url))) {
                return Next.end(Outcome.GIVE_BACK);
            }
            // The connection that failed may still be in the pool.
            boolean newConnection = lease.needsNewConnection() || lease.attempts() > 0;
            CookieRule cookies = lease.purpose() == Purpose.QUEUED_URL
                    ? CookieRule.of(lease.entry(), context.policy().signedIn)
                    : CookieRule.AS_A_BROWSER;
            response = fetcher.fetch(
                    FetchRequest.get(url, headers).with(cookies),
                    rule,
                    newConnection,
                    () -> shard.frontier.sending(lease));
        } catch (UnknownHostException e) {
            response = fetcher.unresolved(e);
        }
        lease.asked(response.status() != 0, response.failure() == null && !response.isOverloaded());
        report(lease, url, response);
        return Next.proceed(response);
    }

    private void report(Lease lease, WebUrl url, FetchResult response) {
        Consumer<Attempt> watcher = context.watcher();
        if (watcher != null && outlookOf(response) != Outlook.STALE_CONNECTION) {
            // It is no fault to have no robots.txt, or no sitemap.
            boolean failed = !GuessedSitemap.isAskedBy(lease)
                    && (response.failure() != null
                            || response.isOverloaded()
                            || response.status() >= (lease.purpose() == Purpose.QUEUED_URL ? 400 : 500));
            watcher.accept(new Attempt(url, response.elapsedMillis(), failed ? response.outcome() : null));
        }
    }

    /** Slows down for a host that asks for it, or has its origin parked if it asks too much. */
    private Optional<Outcome> obeyRefusal(Lease lease, FetchResult response) {
        Failure failure = response.failure();
        if (failure != null && failure.outlook() == Outlook.FORBIDDEN) {
            return Optional.of(new Outcome.Park(failure.detail(), Outcome.NO_CHANGES));
        }
        if (response.isOverloaded()) {
            Duration pause = response.retryAfter();
            if (GuessedSitemap.isAskedBy(lease) && pause.compareTo(Frontier.LONGEST_WAIT) > 0) {
                // If that holds for the whole origin, its next page will say so.
                pause = Duration.ZERO;
            }
            String cause = "HTTP " + response.status() + " with Retry-After of " + pause.toSeconds() + " s, over ";
            if (isOutward(lease) && pause.compareTo(context.settings().fetch().outageWait()) > 0) {
                return Optional.of(new Outcome.Park(cause + "fetch.outage_wait", Outcome.NO_CHANGES));
            }
            if (pause.compareTo(Frontier.LONGEST_WAIT) > 0) {
                // The URL goes to the end, or it would park the origin at the start of every run.
                return Optional.of(new Outcome.Park(
                        cause + "ten minutes",
                        lease.purpose() == Purpose.QUEUED_URL
                                ? commit -> commit.moveToEnd(lease.entry())
                                : Outcome.NO_CHANGES));
            }
            shard.frontier.slowDown(lease, pause);
        }
        return Optional.empty();
    }

    /** Returns whether a lease is for a link that is only checked. */
    private boolean isOutward(Lease lease) {
        return lease.purpose() == Purpose.QUEUED_URL
                && lease.entry().kind() == Kind.PAGE
                && context.settings().scope().checkExternal()
                && !context.policy().scope.reaches(lease.url().host());
    }

    private static Evidence evidenceOf(Lease lease, FetchResult response, boolean ownPage) {
        Failure failure = response.failure();
        int status = response.status();
        if (outlookOf(response) == Outlook.NO_DESCRIPTORS) {
            return Evidence.OWN_FAILURE;
        }
        if (lease.refreshesRobots()
                || GuessedSitemap.isAskedBy(lease)
                || outlookOf(response) == Outlook.STALE_CONNECTION) {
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

    /** Returns whether a retry may succeed. A bot check, a refresh of robots.txt and a guessed sitemap are never retried. */
    private static boolean isRetryable(Lease lease, FetchResult response) {
        int status = response.status();
        boolean unsupported = (status == 501 || status == 505) && lease.purpose() != Purpose.ROBOTS;
        return response.botCheck() == null
                && !lease.refreshesRobots()
                && !GuessedSitemap.isAskedBy(lease)
                && (outlookOf(response) == Outlook.MAY_PASS || (HttpStatus.mayPass(status) && !unsupported));
    }

    private static @Nullable Outlook outlookOf(FetchResult response) {
        Failure failure = response.failure();
        return failure == null ? null : failure.outlook();
    }
}
