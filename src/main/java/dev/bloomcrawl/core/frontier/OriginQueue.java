package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One active origin: its buffered URLs, its robots.txt and its health. Queues are by origin because robots.txt is, and
 * so that a dead port cannot park the rest of its host. Guarded by the frontier's lock.
 */
final class OriginQueue {
    private static final Logger LOG = LoggerFactory.getLogger(OriginQueue.class);

    final String origin;
    final HostPoliteness host;
    final RobotsTask robots;
    final QueueBuffer buffer = new QueueBuffer();
    final OriginHealth health = new OriginHealth();

    /** Differs from {@link #host} while robots.txt redirects to another host. */
    HostPoliteness nextHost;

    boolean parked;
    int inFlight;

    /** How many more URLs it may finish before it must make room, if other origins wait for a place in memory. */
    int quantum;

    /** It makes no more requests, so that it can leave memory. */
    boolean retiring;

    /** The number of a commit that holds all of this origin's changes. */
    long lastCommit;

    /** With {@link #sequence}, its key in the schedule. */
    long dueAt = Clock.NEVER;

    long sequence;

    private final int retries;

    OriginQueue(String origin, HostPoliteness host, Settings settings) {
        this.retries = settings.fetch().retries();
        this.origin = origin;
        this.host = host;
        this.nextHost = host;
        this.robots = new RobotsTask(origin, settings.politeness().robots());
    }

    /** While it is down a URL that was not tried yet goes first, in case those that failed are just broken. */
    @Nullable
    UrlTask nextJob(long now, PageBudget budget) {
        return parked || robots.inFlight || robots.awaitsVerdict()
                ? null
                : buffer.peek(health.isDown() ? -1 : now, job -> budget.fits(host, job));
    }

    /** Returns when its next request may start, as far as can be known now. */
    long nextRequestAt(long now, PageBudget budget) {
        long opensAt = nextHost.opensAt();
        if (opensAt == Clock.NEVER || parked || retiring || health.isBeingTested) {
            return Clock.NEVER;
        }
        UrlTask job = nextJob(now, budget);
        if (health.isDown()) {
            return job == null && health.neededByOthersAt == Clock.NEVER
                    ? Clock.NEVER
                    : Math.max(opensAt, health.nextTestAt);
        }
        boolean probeNow = health.hasUnconfirmedFailure() || (job != null && isSuspect());
        return Math.max(opensAt, Math.min(dueAt(job), probeNow ? 0 : health.neededByOthersAt));
    }

    /** Returns what a lease that is due is for, or null if it is for a probe. */
    @Nullable
    Task nextTask(long now, PageBudget budget) {
        UrlTask job = nextJob(now, budget);
        if (robots.redirects > 0 && !robots.inFlight) {
            return robots;
        }
        boolean probe = health.isDown()
                ? health.hasAnswered && robots.isKnown() && health.failedTests % 2 == 1
                : isSuspect() || dueAt(job) > now || needsProbeBeforeLastTry(job);
        return job == null || probe ? null : now >= robots.freshUntil ? robots : job;
    }

    WebUrl probeUrl() {
        boolean forOthers = health.neededByOthersAt != Clock.NEVER && health.hasNoRecentFailure();
        return health.goodPage == null || !robots.isKnown() || forOthers ? robots.home : health.goodPage;
    }

    /** Takes back a task without counting an attempt. It goes behind the others that are due. */
    void tryAgain(Task task, long now) {
        if (task instanceof UrlTask job) {
            job.entry = job.entry.deferredTo(now);
            buffer.putBack(job);
        } else {
            robots.startOver();
        }
    }

    /** Ends its requests for this run. Its URLs stay queued. */
    void park(String cause, CommitLog log) {
        LOG.warn("{} is parked: {}", origin, cause);
        log.put(Topic.PARKED.of(origin), cause);
        if (health.isDown()) {
            log.put(Topic.DOWN.of(origin), "");
        }
        parked = true;
    }

    void dropPendingFailures() {
        health.pending.forEach(Task::dropPendingFailure);
        health.pending.clear();
    }

    /** Otherwise all its tries could fall within one outage, which ends just before the probe that follows them. */
    private boolean needsProbeBeforeLastTry(@Nullable UrlTask job) {
        return job != null
                && retries > 0
                && job.entry.attempts() >= retries
                && job.pendingFailure == null
                && health.hasAnswered
                && robots.isKnown()
                && health.lastGoodLease <= job.lastFailedLease;
    }

    private boolean isSuspect() {
        return health.isSuspect() && robots.isKnown();
    }

    private long dueAt(@Nullable UrlTask job) {
        return job == null || waitsForLowerLevel(job) ? Clock.NEVER : Math.max(job.entry.notBefore(), robots.notBefore);
    }

    /** A host is crawled level by level over all its schemes and ports, as they redirect to each other. */
    private boolean waitsForLowerLevel(UrlTask job) {
        int level = QueuedUrl.levelOf(job.entry.position());
        return level > 0
                && job.reserved == 0
                && job.entry.notBefore() == 0
                && host.users.stream()
                        .anyMatch(other -> other.host == host && !other.parked && other.buffer.lowestLevel() < level);
    }
}
