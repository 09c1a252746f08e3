package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether one page is broken or its whole origin is down. Guarded by the frontier's lock.
 *
 * <p>A URL's last try counts as failed only once a later request has shown that its origin is up. Until then the
 * failure is <em>pending</em>. If a probe fails instead, the origin is <em>down</em>: its URLs keep their attempts, and it
 * gets one request at a time, with growing gaps, until it is back or is parked.
 *
 * <p>An origin that has never answered has nothing to probe. When it gives no response at all, our own network may be
 * at fault, so a later response from any origin confirms the failure. The <em>reference</em> origin, which is the last
 * to have answered, is probed if no other request is made.
 */
final class OutageWatch {
    private static final Logger LOG = LoggerFactory.getLogger(OutageWatch.class);

    /** The longest gap between tests, in multiples of the first. */
    private static final int LONGEST_GAP = 15;

    /** A page that takes its server down would otherwise be asked for without end. */
    private static final int MOST_TIMES_FORGIVEN = 5;

    private final long firstGap;
    private final Duration outageWait;
    private final CommitLog log;
    private final Schedule schedule;

    /** The origins that have never answered, and have a pending failure. */
    private final Set<OriginQueue> awaitingNetwork = new LinkedHashSet<>();

    private @Nullable OriginQueue reference;
    private boolean networkSeemsDown;
    private long leases;

    OutageWatch(Duration firstGap, Duration outageWait, CommitLog log, Schedule schedule) {
        this.firstGap = firstGap.toNanos();
        this.outageWait = outageWait;
        this.log = log;
        this.schedule = schedule;
    }

    long nextLeaseNumber() {
        return ++leases;
    }

    /** Restores what earlier runs learned of an origin that has just come into memory. */
    void loaded(OriginQueue queue) {
        String goodPage = log.metadata(Topic.ANSWERED.of(queue.origin));
        if (goodPage != null) {
            queue.health.goodPage = WebUrl.restore(goodPage);
            queue.health.hasAnswered = true;
            reference = reference == null && !queue.parked ? queue : reference;
        }
    }

    /** Returns whether an origin must stay in memory. */
    boolean needs(OriginQueue queue) {
        return queue == reference || !queue.health.pending.isEmpty();
    }

    /** Keeps as pending, or forgives, a failed request, and returns false if it does neither. */
    boolean putOff(Lease lease, Task task, Closeable failure, boolean lastTry, long now) {
        OriginQueue queue = lease.queue;
        OriginHealth health = queue.health;
        if (task instanceof UrlTask job) {
            job.lastFailedLease = lease.number;
        }
        if (showsOutage(lease, task, lastTry)) {
            IOUtils.closeQuietly(failure);
            queue.tryAgain(task, now);
            markDown(queue, lease.outcome, now);
            return true;
        }
        if (!lastTry || !canBeConfirmed(lease, task)) {
            return false;
        }
        task.pendingFailure = failure;
        task.failedAfterLease = leases;
        health.pending.add(task);
        if (!health.hasAnswered) {
            awaitingNetwork.add(queue);
        }
        return true;
    }

    /** Returns whether {@link #putOff} would take a last try that failed. */
    boolean suspects(Lease lease, Task task) {
        return showsOutage(lease, task, true) || canBeConfirmed(lease, task);
    }

    private static boolean showsOutage(Lease lease, Task task, boolean lastTry) {
        OriginQueue queue = lease.queue;
        // Without robots.txt no page may be probed, so robots.txt itself is asked for until the origin is back.
        boolean lacksRobots = lastTry && task == queue.robots && queue.health.hasAnswered;
        return queue.parked || queue.health.isDown() || lacksRobots || lease.evidence == Evidence.OWN_FAILURE;
    }

    /** Returns whether a later request can show that the origin, or else our own network, was up. */
    private boolean canBeConfirmed(Lease lease, Task task) {
        return task.timesForgiven < MOST_TIMES_FORGIVEN
                && (lease.queue.health.hasAnswered || (!lease.responded && reference != null));
    }

    /** Draws the conclusions from a lease that has ended. Returns the origins that must now be parked. */
    List<OriginQueue> ended(Lease lease, long now) {
        OriginQueue queue = lease.queue;
        queue.health.isBeingTested &= !lease.testsHealth;
        if (lease.responded && !awaitingNetwork.isEmpty()) {
            awaitingNetwork.removeIf(waiting -> settle(waiting, lease.number, !networkSeemsDown, now));
        }
        networkSeemsDown &= !lease.responded;
        switch (lease.evidence) {
            case UP, GOOD_PAGE -> answered(lease, now);
            case FAILURE, OWN_FAILURE -> failed(lease, now);
            case NONE -> {}
        }
        List<OriginQueue> parked = queue.parked ? afterParking(queue, now) : List.of();
        askReference(now);
        return parked;
    }

    private void answered(Lease lease, long now) {
        OriginQueue queue = lease.queue;
        OriginHealth health = queue.health;
        health.hasAnswered = true;
        if (lease.evidence == Evidence.GOOD_PAGE) {
            health.goodPage = lease.url();
            health.goodPageIsSaved = true;
        }
        if (queue.parked) {
            return;
        }
        if (reference != queue) {
            setReference(queue, now);
        }
        boolean provesPagesWork = lease.task != queue.robots || health.goodPage == null;
        if (health.isDown() ? !lease.testsHealth : !provesPagesWork) {
            return;
        }
        if (health.isDown()) {
            LOG.warn(
                    "{} is back after {} s",
                    queue.origin,
                    Duration.ofNanos(now - health.downSince).toSeconds());
            log.put(Topic.DOWN.of(queue.origin), "");
        }
        health.countSuccess(lease.task == null);
        health.lastGoodLease = Math.max(health.lastGoodLease, provesPagesWork ? lease.number : 0);
        settle(queue, lease.number, true, now);
    }

    private void failed(Lease lease, long now) {
        OriginQueue queue = lease.queue;
        OriginHealth health = queue.health;
        if (!lease.testsHealth) {
            health.countFailure(lease.url());
            return;
        }
        networkSeemsDown |= queue == reference && !lease.responded;
        markDown(queue, lease.outcome, now);
        long giveUpAt = health.downSince + outageWait.toNanos();
        if (now < giveUpAt) {
            long gap = firstGap * Math.min(LONGEST_GAP, 1L << Math.min(health.failedTests++, LONGEST_GAP));
            health.nextTestAt = Math.min(now + gap, giveUpAt);
        } else if (!queue.parked) {
            queue.park("it stayed down for all of fetch.outage_wait (" + lease.outcome + ")", log);
        }
    }

    private void markDown(OriginQueue queue, String cause, long now) {
        if (!queue.health.isDown() && !queue.parked) {
            LOG.warn(
                    "{} is down ({}); its URLs wait for it, for up to {} s (fetch.outage_wait)",
                    queue.origin,
                    cause,
                    outageWait.toSeconds());
            log.put(Topic.DOWN.of(queue.origin), cause);
            queue.health.downSince = now;
            queue.health.nextTestAt = now + firstGap;
            settle(queue, Long.MAX_VALUE, false, now);
            queue.buffer.started().forEach(job -> restoreAttempts(job, queue.health));
        }
    }

    /** Resets a URL's attempts, because the outage also caused its recent failures. */
    private void restoreAttempts(UrlTask job, OriginHealth health) {
        if (job.entry.attempts() > 0
                && job.pendingFailure == null
                && job.lastFailedLease >= health.lastGoodLease
                && job.timesForgiven++ < MOST_TIMES_FORGIVEN) {
            QueuedUrl restored = job.entry.withoutAttempts();
            job.entry = restored;
            log.append(commit -> commit.rewrite(restored));
        }
    }

    /** Confirms or forgives the failures that came before a lease, and returns whether no other awaits a verdict. */
    private boolean settle(OriginQueue queue, long lease, boolean confirm, long now) {
        if (queue.health.pending.isEmpty()) {
            return true;
        }
        for (Task task : List.copyOf(queue.health.pending)) {
            if (task.awaitsVerdict() && task.failedAfterLease < lease) {
                task.failedAfterLease = 0;
                if (!confirm) {
                    task.dropPendingFailure();
                    task.timesForgiven++;
                    queue.health.pending.remove(task);
                }
                queue.tryAgain(task, now);
            }
        }
        schedule.update(queue, now);
        return queue.health.pending.stream().noneMatch(Task::awaitsVerdict);
    }

    /** The origins that waited for the reference are parked with it, if the network never came back. */
    private List<OriginQueue> afterParking(OriginQueue queue, long now) {
        List<OriginQueue> parked = new ArrayList<>(List.of(queue));
        awaitingNetwork.remove(queue);
        if (queue == reference) {
            setReference(null, now);
            for (OriginQueue waiting : awaitingNetwork) {
                if (networkSeemsDown) {
                    waiting.park(
                            "no host has answered for all of fetch.outage_wait; check this machine's network", log);
                    parked.add(waiting);
                } else {
                    settle(waiting, Long.MAX_VALUE, true, now);
                }
            }
            awaitingNetwork.clear();
        }
        parked.forEach(each -> settle(each, Long.MAX_VALUE, false, now));
        return parked;
    }

    private void setReference(@Nullable OriginQueue next, long now) {
        OriginQueue before = reference;
        reference = next;
        if (before != null && before.health.neededByOthersAt != Clock.NEVER) {
            before.health.neededByOthersAt = Clock.NEVER;
            schedule.update(before, now);
        }
    }

    /** The probe waits a moment, as in a busy crawl some other response comes first. */
    private void askReference(long now) {
        OriginQueue queue = reference;
        if (queue != null && awaitingNetwork.isEmpty() != (queue.health.neededByOthersAt == Clock.NEVER)) {
            queue.health.neededByOthersAt = awaitingNetwork.isEmpty() ? Clock.NEVER : now + firstGap;
            schedule.update(queue, now);
        }
    }
}
