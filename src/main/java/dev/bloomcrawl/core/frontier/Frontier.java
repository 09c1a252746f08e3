package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import java.io.Closeable;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which request is made next, and when. It hands out only URLs that are committed, and a URL stays in the
 * store's queue until its result is committed too. So nothing here needs to survive a crash.
 *
 * <p>A worker {@linkplain #take takes} a lease, appends what came of it to the commit log, and then ends it with exactly
 * one of the methods that say so. Only the committer calls {@link #committed} and {@link #isFinished}.
 */
public final class Frontier {
    /** A host that asks for more is parked. */
    public static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    public static final int MAX_REDIRECTS = 20;

    private static final Duration ROBOTS_LIFE = Duration.ofHours(24);

    public final SidePermits sidePermits;

    private final CommitLog log;
    private final Clock clock;
    private final PageBudget budget;
    private final Schedule schedule;
    private final ActiveOrigins origins;
    private final QueueRefiller refiller;
    private final OutageWatch outages;
    private final AddressSlots addresses;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();

    /** Of the idle workers, one sleeps until this time. The others sleep until they are signalled. */
    private long alarm = Clock.NEVER;

    private int inFlight;
    private boolean closed;

    /**
     * The sizes and times that no setting gives.
     *
     * @param maxOrigins the most that are kept in memory
     * @param bufferBytes what the buffers of all their queues may take
     * @param firstProbeGap the gaps between tests of an origin that is down grow from this
     * @param isLocal tells the hosts that are no server, and so need no politeness
     */
    public record Tuning(int maxOrigins, long bufferBytes, Duration firstProbeGap, Predicate<String> isLocal) {}

    public Frontier(Settings settings, Tuning tuning, Store store, CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
        this.budget = new PageBudget(settings.limits(), log.totals().get(Count.PAGES));
        this.schedule = new Schedule(budget);
        this.outages = new OutageWatch(tuning.firstProbeGap(), settings.fetch().outageWait(), log, schedule);
        this.addresses = new AddressSlots(settings.politeness(), schedule);
        this.origins = new ActiveOrigins(settings, tuning, store, log, budget, schedule, outages);
        this.refiller = new QueueRefiller(store, origins, schedule, tuning.bufferBytes(), this::change);
        this.sidePermits = new SidePermits(this, lock, clock, origins, addresses, schedule);
    }

    /** Waits for a lease, and returns null once the frontier is closed. */
    public @Nullable Lease take() throws InterruptedException {
        lock.lock();
        try {
            while (!closed) {
                Lease lease = poll();
                if (lease != null) {
                    return lease;
                }
                sleep();
            }
            return null;
        } finally {
            wakeAWorkerAndUnlock();
        }
    }

    /** Waits until a lease is due without taking it, and returns false once the frontier is closed. */
    public boolean awaitDue() throws InterruptedException {
        lock.lock();
        try {
            while (!closed && schedule.firstDueAt() > clock.now()) {
                sleep();
            }
            return !closed;
        } finally {
            lock.unlock();
        }
    }

    /** Wakes another worker. For one that has ended a lease, and will not ask for the next itself. */
    public void passOn() {
        change(now -> {});
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private void sleep() throws InterruptedException {
        long dueAt = schedule.firstDueAt();
        if (dueAt < alarm) {
            alarm = dueAt;
            work.awaitNanos(dueAt - clock.now());
            alarm = alarm == dueAt ? Clock.NEVER : alarm;
        } else {
            work.await();
        }
    }

    /** Returns a lease if one is due. */
    public @Nullable Lease poll() {
        lock.lock();
        try {
            long now = clock.now();
            for (OriginQueue queue; (queue = schedule.firstDue(now)) != null; ) {
                // Others may have spent the page budget since it was scheduled.
                schedule.update(queue, now);
                Lease lease = queue.dueAt <= now ? lease(queue, now) : null;
                if (lease != null) {
                    return lease;
                }
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** Returns null if the host must first wait for a slot at its address. */
    private @Nullable Lease lease(OriginQueue queue, long now) {
        String address = queue.nextHost.address;
        AddressSlots.Server server = address == null ? null : addresses.enter(queue.nextHost, address, now);
        if (address != null && server == null) {
            return null;
        }
        Task task = queue.nextTask(now, budget);
        if (task instanceof UrlTask job) {
            queue.buffer.take(job);
            budget.grant(queue.host, job);
            refiller.takenFrom(queue);
        } else if (task != null) {
            queue.robots.inFlight = true;
        }
        Lease lease = new Lease(queue, task, outages.nextLeaseNumber(), now);
        lease.server = server;
        queue.health.isBeingTested = lease.testsHealth;
        inFlight++;
        queue.inFlight++;
        lease.host.enter(lease, now);
        schedule.sendToBack(queue);
        schedule.update(lease.host, now);
        return lease;
    }

    /** Takes a slot at the address of a lease's host. If none is free it returns false, and the host waits in line. */
    public boolean enterServer(Lease lease, String address) {
        lock.lock();
        try {
            lease.host.address = address;
            lease.server = addresses.enter(lease.host, address, clock.now());
            return lease.server != null;
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether an outage may explain the failure of a lease's last try, so that it is not final yet. */
    public boolean suspectsOutage(Lease lease) {
        lock.lock();
        try {
            return outages.suspects(lease, Objects.requireNonNull(lease.task));
        } finally {
            lock.unlock();
        }
    }

    /**
     * Ends a lease whose request failed, if an outage may be the cause. The frontier then owns the failure. It either
     * closes it and has the request made again, or gives it back as a later lease's {@link Lease#confirmedFailure}.
     *
     * @return false if the lease goes on, and the failure counts as an attempt
     */
    public boolean putOffFailure(Lease lease, Closeable failure, boolean lastTry) {
        lock.lock();
        try {
            boolean putOff = lease.evidence.isFailure()
                    && outages.putOff(lease, Objects.requireNonNull(lease.task), failure, lastTry, clock.now());
            if (putOff) {
                end(lease, now -> {});
            }
            return putOff;
        } finally {
            lock.unlock();
        }
    }

    /** Says that a request is going out on the wire, which starts its host's delay. */
    public void sending(Permit permit) {
        if (permit.paced) {
            change(now -> {
                permit.host.sent(permit, now);
                schedule.update(permit.host, now);
                sidePermits.wakeWaiters();
            });
        }
    }

    /** Gives back a lease's slots at its host before the lease ends, once its response has come. */
    public void releaseSlots(Lease lease) {
        change(now -> release(lease, now));
    }

    /** Widens the gap between a host's requests, after a pause that may be zero. Both survive a restart. */
    public void slowDown(Permit permit, Duration pause) {
        change(now -> {
            permit.host.slowDown(permit.leasedAt, now + pause.toNanos(), now);
            log.put(Topic.PACE.of(permit.host.name), permit.host.save());
            schedule.update(permit.host, now);
        });
    }

    /** Reserves a line for a redirect's target, and returns false if the page limits leave none. */
    public boolean reserveLine(Lease lease) {
        lock.lock();
        try {
            UrlTask job = lease.job();
            boolean fits = budget.room(lease.queue.host) > 0;
            budget.reserve(lease.queue.host, job, job.reserved + (fits ? 1 : 0));
            return fits;
        } finally {
            lock.unlock();
        }
    }

    /** Ends a lease whose URL is done, having written this many lines. */
    public void done(Lease lease, int lines) {
        end(lease, now -> {
            origins.served(lease.queue, now);
            lease.queue.buffer.done(lease.job());
            if (budget.reserve(lease.queue.host, lease.job(), lines)) {
                origins.budgetFreed(now);
            }
        });
    }

    /** Ends a lease whose entry has been rewritten for another request: a retry, or the next hop of a redirect. */
    public void again(Lease lease, QueuedUrl rewritten) {
        end(lease, now -> {
            UrlTask job = lease.job();
            job.entry = rewritten;
            job.wentStale = false;
            lease.queue.buffer.putBack(job);
        });
    }

    /**
     * Ends a lease, and leaves what it was for as it was. That counts as no attempt.
     *
     * @param wentStale its kept-alive connection had been closed, so the next request needs a new one
     */
    public void giveBack(Lease lease, boolean wentStale) {
        end(lease, now -> {
            if (lease.task != null) {
                lease.task.wentStale |= wentStale;
            }
            putBack(lease);
        });
    }

    /** Ends a lease, and all requests to its origin for this run. The URLs stay queued. */
    public void park(Lease lease, String cause) {
        end(lease, now -> {
            lease.queue.park(cause, log);
            lease.queue.robots.startOver();
            putBack(lease);
        });
    }

    /** Ends a lease for robots.txt. With a null delay, the rules in hand stay in force (RFC 9309 section 2.4). */
    public void robotsLearned(Lease lease, @Nullable Duration crawlDelay) {
        end(lease, now -> {
            long delay = crawlDelay == null ? lease.queue.robots.crawlDelay : crawlDelay.toNanos();
            lease.queue.robots.learned(delay, now + ROBOTS_LIFE.toNanos());
            lease.queue.host.obeyCrawlDelay(delay);
        });
    }

    /** Ends a lease for robots.txt, which must be asked for elsewhere. */
    public void robotsMoved(Lease lease, WebUrl target) {
        end(lease, now -> lease.queue.robots.redirected(target));
    }

    /** Ends a lease for robots.txt, which must be tried again. */
    public void robotsFailed(Lease lease, long nextTry) {
        end(lease, now -> lease.queue.robots.failed(nextTry));
    }

    private static void putBack(Lease lease) {
        if (lease.task instanceof UrlTask job) {
            lease.queue.buffer.putBack(job);
        }
    }

    /** Wakes no worker, because the caller is about to ask for the next lease itself. */
    private void end(Lease lease, LongConsumer outcome) {
        lock.lock();
        try {
            long now = clock.now();
            OriginQueue queue = lease.queue;
            outcome.accept(now);
            inFlight--;
            queue.inFlight--;
            release(lease, now);
            if (lease.task == queue.robots) {
                queue.robots.inFlight = false;
                origins.route(queue, queue.robots.url.host(), now);
            }
            for (OriginQueue parked : outages.ended(lease, now)) {
                origins.empty(parked, now);
                schedule.update(parked.host, now);
            }

            if (closed) {
                queue.dropPendingFailures();
            }
            queue.lastCommit = log.openNumber();
            schedule.update(lease.host, now);
            if (queue.host != lease.host) {
                schedule.update(queue.host, now);
            }
            if (schedule.firstDueAt() > now && queue.nextJob(now, budget) == null) {
                log.hurry();
            }
        } finally {
            lock.unlock();
        }
    }

    void release(Permit permit, long now) {
        if (permit.released) {
            return;
        }
        permit.released = true;
        permit.host.leave(permit, now);
        if (permit.welcomed && permit.host.recover(permit.leasedAt)) {
            log.put(Topic.PACE.of(permit.host.name), permit.host.save());
        }
        if (permit.server != null) {
            addresses.leave(permit.server, now);
        }
        schedule.update(permit.host, now);
        sidePermits.wakeWaiters();
    }

    /** Brings memory up to date with the store, after the log was sealed and its commit, if any, written. */
    public void committed(@Nullable Commit commit) {
        refiller.committed(commit, log.openNumber() - 1);
        change(addresses::wakeWhereFree);
    }

    /** Returns whether nothing is left that this run may do. */
    public boolean isFinished() {
        lock.lock();
        try {
            // A lease's changes are in the log before it ends, so with none in flight an empty log stays empty.
            return inFlight == 0
                    && log.isEmpty()
                    && schedule.firstDueAt() == Clock.NEVER
                    && addresses.isEmpty()
                    && !origins.mayHaveDormantWork();
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether the run is stopping. */
    public boolean isClosed() {
        lock.lock();
        try {
            return closed;
        } finally {
            lock.unlock();
        }
    }

    /** Hands out no more leases. */
    public void close() {
        change(now -> {
            closed = true;
            origins.queues().forEach(OriginQueue::dropPendingFailures);
            work.signalAll();
        });
    }

    void change(LongConsumer action) {
        lock.lock();
        try {
            action.accept(clock.now());
        } finally {
            wakeAWorkerAndUnlock();
        }
    }

    /** Waking one worker is enough, as each one that gets a lease wakes the next. */
    void wakeAWorkerAndUnlock() {
        if (schedule.firstDueAt() < alarm) {
            work.signal();
        }
        lock.unlock();
    }
}
