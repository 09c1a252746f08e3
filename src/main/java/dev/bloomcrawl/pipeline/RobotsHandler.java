package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Frontier;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.fetch.RobotsRules;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches each origin's robots.txt, and checks URLs against it. The store has the texts, and memory a bounded cache of
 * the parsed rules.
 */
public final class RobotsHandler {

    /** From here on, a middling site takes days. */
    private static final Duration LONG_CRAWL_DELAY = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(RobotsHandler.class);

    private final UrlPolicy policy;
    private final Shard shard;
    private final RetryingFetcher requests;
    private final LinkIntake intake;
    private final LruCache<RobotsRules> cache;

    public RobotsHandler(WorkerContext context, RetryingFetcher requests) {
        this.policy = context.policy();
        this.shard = context.shard();
        this.requests = requests;
        this.intake = context.intake();
        this.cache = new LruCache<>(shard.memory.robotsCache());
    }

    /**
     * Returns the rule that keeps out an entry of a lease's origin, robots.txt included, or null if none does. The
     * frontier gives no such lease before that robots.txt is known.
     */
    @Nullable
    SkipReason refusal(Lease lease, QueuedUrl entry) {
        SkipReason refusal = policy.refusal(entry);
        if (refusal != null || !policy.settings.politeness().robots()) {
            return refusal;
        }
        return Objects.requireNonNull(known(lease.origin())).allows(entry.url()) ? null : SkipReason.ROBOTS;
    }

    /** Returns an origin's rules, or null if this run has not fetched them. */
    @Nullable
    RobotsRules known(String origin) {
        RobotsRules cached = cache.get(origin);
        String text = cached != null ? null : shard.log.metadata(Topic.ROBOTS.of(origin));
        return text == null ? cached : parse(origin, text);
    }

    RobotsRules remember(String origin, String text) {
        shard.log.appendAndAwaitRoom(commit -> commit.put(Topic.ROBOTS.of(origin), text));
        return parse(origin, text);
    }

    /** Returns the URL for a probe. Its page may have been allowed only by an earlier run's rules. */
    WebUrl allowedProbe(Lease lease) {
        WebUrl robotsTxt = WebUrl.restore(lease.origin() + "/robots.txt");
        return lease.url().equals(robotsTxt)
                        || refusal(lease, QueuedUrl.of(lease.url(), QueuedUrl.Kind.PAGE, 0, null)) != null
                ? robotsTxt
                : lease.url();
    }

    /** Serves a lease for robots.txt. */
    Outcome fetch(Lease lease) {
        String local = policy.isOffline
                ? ""
                : requests.fetcher.localRobotsTxt(lease.url().host());
        return local != null
                ? learn(lease, local, false)
                : requests.ask(lease, Map.of(), RobotsAnswer.BODY, false).finish(response -> {
                    try (response) {
                        return use(lease, response);
                    }
                });
    }

    private Outcome use(Lease lease, FetchResult response) {
        RobotsAnswer answer = RobotsAnswer.of(lease.url(), lease.redirects(), response);
        if (answer instanceof RobotsAnswer.Rules rules) {
            return learn(lease, rules.text(), true);
        }
        if (answer instanceof RobotsAnswer.Moved moved) {
            return new Outcome.RobotsMoved(moved.target());
        }
        if (lease.refreshesRobots()) {
            LOG.info("keeping the rules of {} for now: {}", lease.url(), response.outcome());
            return new Outcome.RobotsKnown(null);
        }
        return new Outcome.Park(
                ((RobotsAnswer.Unreachable) answer).cause(),
                response.failure() == null
                        ? Outcome.NO_CHANGES
                        : commit -> commit.put(Topic.SILENT.of(lease.origin()), ""));
    }

    /** A folder is no server: its robots.txt names the sitemap if there is one to read. */
    private Outcome learn(Lease lease, String text, boolean isServer) {
        RobotsRules learned = remember(lease.origin(), text);
        Duration delay = learned.crawlDelay();
        if (delay.compareTo(Frontier.LONGEST_WAIT) > 0) {
            return new Outcome.Park(
                    "robots.txt asks for a Crawl-delay of " + delay.toSeconds() + " s, over ten minutes",
                    Outcome.NO_CHANGES);
        }

        if (delay.compareTo(LONG_CRAWL_DELAY) >= 0
                && delay.compareTo(policy.settings.politeness().delay()) > 0) {
            String effect = "robots.txt asks for a Crawl-delay of " + delay.toSeconds() + " s, which allows only "
                    + Figures.count(Duration.ofDays(1).dividedBy(delay)) + " pages a day";
            LOG.warn(
                    "{}: {}; if the site is yours, lower it or use --set politeness.robots=false",
                    lease.origin(),
                    effect);
            shard.log.put(Topic.CRAWL_DELAY.of(lease.origin()), effect);
        }
        // A host outside the scope may serve another site's sitemap. Its own sitemaps are not wanted.
        if (policy.settings.politeness().sitemaps()
                && policy.scope.reaches(WebUrl.restore(lease.origin() + "/").host())) {
            for (String sitemap : learned.sitemaps()) {
                WebUrl url = lease.url().resolve(sitemap);
                if (url != null) {
                    intake.offer(QueuedUrl.of(
                            url, QueuedUrl.Kind.SITEMAP, 0, lease.url().toString()));
                }
            }
            QueuedUrl guess =
                    isServer && learned.sitemaps().isEmpty() ? GuessedSitemap.of(lease.origin(), policy) : null;
            if (guess != null && refusal(lease, guess) == null) {
                intake.offer(guess);
            }
        }
        return new Outcome.RobotsKnown(delay);
    }

    private RobotsRules parse(String origin, String text) {
        RobotsRules parsed = new RobotsRules(origin, text, policy.agent);
        cache.put(origin, parsed, parsed.weight());
        return parsed;
    }
}
