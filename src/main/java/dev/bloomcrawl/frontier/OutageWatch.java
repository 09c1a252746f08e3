package dev.bloomcrawl.frontier;

import dev.bloomcrawl.store.Note.Topic;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.url.WebUrl;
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
 * Tells an outage from a broken page. Guarded by the frontier's lock.
 *
 * <p>A URL's last try counts as failed only once a later request has shown that its origin is up. Until then the
 * failure is <em>held</em>. If a probe fails instead, the origin is <em>down</em>: its URLs keep their attempts, and it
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

    /** The origins that have never answered, and hold a failure. */
    private final Set<SiteQueue> awaitingNetwork = new LinkedHashSet<>();

    private @Nullable SiteQueue reference;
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
    void loaded(SiteQueue site) {
        String goodPage = log.note(Topic.ANSWERED.of(site.origin));
        if (goodPage != null) {
            site.health.goodPage = WebUrl.restore(goodPage);
            site.health.hasAnswered = true;
            reference = reference == null && !site.parked ? site : reference;
        }
    }

    /** Returns whether an origin must stay in memory. */
    boolean needs(SiteQueue site) {
        return site == reference || !site.health.held.isEmpty();
    }

    /** Holds or forgives a failed request, and returns false if it does neither. */
    boolean putOff(Lease lease, Task task, Closeable failure, boolean lastTry, long now) {
        SiteQueue site = lease.site;
        OriginHealth health = site.health;
        if (task instanceof Job job) {
            job.lastFailedLease = lease.number;
        }
        // Without robots.txt no page may be probed, so robots.txt itself is asked for until the origin is back.
        boolean lacksRobots = lastTry && task == site.robots && health.hasAnswered;
        if (site.parked || health.isDown() || lacksRobots || lease.evidence == Evidence.OWN_FAILURE) {
            IOUtils.closeQuietly(failure);
            site.tryAgain(task, now);
            markDown(site, lease.outcome, now);
            return true;
        }
        boolean mayBeOurNetwork = !health.hasAnswered && !lease.responded && reference != null;
        if (!lastTry || task.timesForgiven >= MOST_TIMES_FORGIVEN || !(health.hasAnswered || mayBeOurNetwork)) {
            return false;
        }
        task.heldFailure = failure;
        task.failedAfterLease = leases;
        health.held.add(task);
        if (mayBeOurNetwork) {
            awaitingNetwork.add(site);
        }
        return true;
    }

    /** Draws the conclusions from a lease that has ended. Returns the origins that must now be parked. */
    List<SiteQueue> ended(Lease lease, long now) {
        SiteQueue site = lease.site;
        site.health.isBeingTested &= !lease.testsHealth;
        if (lease.responded && !awaitingNetwork.isEmpty()) {
            awaitingNetwork.removeIf(waiting -> settle(waiting, lease.number, !networkSeemsDown, now));
        }
        networkSeemsDown &= !lease.responded;
        switch (lease.evidence) {
            case UP, GOOD_PAGE -> answered(lease, now);
            case FAILURE, OWN_FAILURE -> failed(lease, now);
            case NONE -> {}
        }
        List<SiteQueue> parked = site.parked ? afterParking(site, now) : List.of();
        askReference(now);
        return parked;
    }

    private void answered(Lease lease, long now) {
        SiteQueue site = lease.site;
        OriginHealth health = site.health;
        health.hasAnswered = true;
        if (lease.evidence == Evidence.GOOD_PAGE) {
            health.goodPage = lease.url();
            health.goodPageIsSaved = true;
        }
        if (site.parked) {
            return;
        }
        if (reference != site) {
            setReference(site, now);
        }
        boolean provesPagesWork = lease.task != site.robots || health.goodPage == null;
        if (health.isDown() ? !lease.testsHealth : !provesPagesWork) {
            return;
        }
        if (health.isDown()) {
            LOG.warn(
                    "{} is back after {} s",
                    site.origin,
                    Duration.ofNanos(now - health.downSince).toSeconds());
            log.put(Topic.DOWN.of(site.origin), "");
        }
        health.countSuccess(lease.task == null);
        health.lastGoodLease = Math.max(health.lastGoodLease, provesPagesWork ? lease.number : 0);
        settle(site, lease.number, true, now);
    }

    private void failed(Lease lease, long now) {
        SiteQueue site = lease.site;
        OriginHealth health = site.health;
        if (!lease.testsHealth) {
            health.countFailure(lease.url());
            return;
        }
        networkSeemsDown |= site == reference && !lease.responded;
        markDown(site, lease.outcome, now);
        long giveUpAt = health.downSince + outageWait.toNanos();
        if (now < giveUpAt) {
            long gap = firstGap * Math.min(LONGEST_GAP, 1L << Math.min(health.failedTests++, LONGEST_GAP));
            health.nextTestAt = Math.min(now + gap, giveUpAt);
        } else if (!site.parked) {
            site.park("it stayed down for all of fetch.outage_wait (" + lease.outcome + ")", log);
        }
    }

    private void markDown(SiteQueue site, String cause, long now) {
        if (!site.health.isDown() && !site.parked) {
            LOG.warn(
                    "{} is down ({}); its URLs wait for it, for up to {} s (fetch.outage_wait)",
                    site.origin,
                    cause,
                    outageWait.toSeconds());
            log.put(Topic.DOWN.of(site.origin), cause);
            site.health.downSince = now;
            site.health.nextTestAt = now + firstGap;
            settle(site, Long.MAX_VALUE, false, now);
            site.window.started().forEach(job -> restoreAttempts(job, site.health));
        }
    }

    /** The failures that led up to the verdict were the outage's too. */
    private void restoreAttempts(Job job, OriginHealth health) {
        if (job.entry.attempts() > 0
                && job.heldFailure == null
                && job.lastFailedLease >= health.lastGoodLease
                && job.timesForgiven++ < MOST_TIMES_FORGIVEN) {
            QueuedUrl restored = job.entry.withoutAttempts();
            job.entry = restored;
            log.append(commit -> commit.rewrite(restored));
        }
    }

    /** Confirms or forgives the failures that came before a lease, and returns whether no other awaits a verdict. */
    private boolean settle(SiteQueue site, long lease, boolean confirm, long now) {
        if (site.health.held.isEmpty()) {
            return true;
        }
        for (Task task : List.copyOf(site.health.held)) {
            if (task.awaitsVerdict() && task.failedAfterLease < lease) {
                task.failedAfterLease = 0;
                if (!confirm) {
                    task.dropHeldFailure();
                    task.timesForgiven++;
                    site.health.held.remove(task);
                }
                site.tryAgain(task, now);
            }
        }
        schedule.update(site, now);
        return site.health.held.stream().noneMatch(Task::awaitsVerdict);
    }

    /** The origins that waited for the reference are parked with it, if the network never came back. */
    private List<SiteQueue> afterParking(SiteQueue site, long now) {
        List<SiteQueue> parked = new ArrayList<>(List.of(site));
        awaitingNetwork.remove(site);
        if (site == reference) {
            setReference(null, now);
            for (SiteQueue waiting : awaitingNetwork) {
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

    private void setReference(@Nullable SiteQueue next, long now) {
        SiteQueue before = reference;
        reference = next;
        if (before != null && before.health.neededByOthersAt != Clock.NEVER) {
            before.health.neededByOthersAt = Clock.NEVER;
            schedule.update(before, now);
        }
    }

    /** The probe waits a moment, as in a busy crawl some other response comes first. */
    private void askReference(long now) {
        SiteQueue site = reference;
        if (site != null && awaitingNetwork.isEmpty() != (site.health.neededByOthersAt == Clock.NEVER)) {
            site.health.neededByOthersAt = awaitingNetwork.isEmpty() ? Clock.NEVER : now + firstGap;
            schedule.update(site, now);
        }
    }
}
