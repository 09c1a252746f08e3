package dev.bloomcrawl.frontier;

import dev.bloomcrawl.settings.Settings;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.Note.Topic;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.Store;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.WebUrl;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose turn it is. It hands out only what is committed, and a URL stays in the store's queue until its end is
 * committed too, so nothing here needs to survive a crash.
 *
 * <p>A worker {@linkplain #take takes} a lease, appends what came of it to the commit log, and then ends it with exactly
 * one of the methods that say so. Only the committer calls {@link #committed} and {@link #isFinished}.
 */
public final class Frontier {
    /** A host that asks for more is parked. */
    public static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    public static final int MAX_REDIRECTS = 20;

    private static final Duration ROBOTS_LIFE = Duration.ofHours(24);

    private final CommitLog log;
    private final Clock clock;
    private final PageBudget budget;
    private final Schedule schedule;
    private final Roster roster;
    private final Windows windows;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();

    /** When the one worker that watches the clock will wake. The other idle ones wait for a signal. */
    private long alarm = Clock.NEVER;

    private int inFlight;
    private boolean closed;

    /** Keeps at most {@code origins} origins in memory. */
    public Frontier(Settings settings, int origins, Store store, CommitLog log, Clock clock) {

        this.log = log;
        this.clock = clock;
        this.budget = new PageBudget(settings.limits(), log.totals().get(Count.PAGES));
        this.schedule = new Schedule(budget);
        this.roster = new Roster(settings.politeness(), origins, store, log, budget, schedule);
        this.windows = new Windows(store, roster, schedule, this::change);
    }

    /** Waits for a turn, and returns null once the frontier is closed. */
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

    /** Waits until a turn is due without taking it, and returns false once the frontier is closed. */
    public boolean awaitTurn() throws InterruptedException {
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

    /** For a worker that has ended a lease and will not ask for the next turn itself. */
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

    /** Returns a turn if one is due. */
    public @Nullable Lease poll() {
        lock.lock();
        try {
            long now = clock.now();
            for (SiteQueue site; (site = schedule.firstDue(now)) != null; ) {
                // Others may have spent the page budget since it was scheduled.
                schedule.update(site, now);
                if (site.dueAt <= now) {
                    return lease(site, now);
                }
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    private Lease lease(SiteQueue site, long now) {
        Job job = site.needsRobots(now) ? null : Objects.requireNonNull(site.nextJob(now, budget));
        if (job == null) {
            site.robots.inFlight = true;
        } else {
            site.window.take(job);
            budget.grant(site.gate, job);
            windows.takenFrom(site);
        }
        Lease lease = new Lease(site, job, now);
        inFlight++;
        site.inFlight++;
        lease.gate.enter(lease, now);
        schedule.sendToBack(site);
        schedule.update(lease.gate, now);
        return lease;
    }

    /** Says that a request is going out on the wire, which starts its host's delay. */
    public void sending(Lease lease) {
        if (lease.paced) {
            change(now -> {
                lease.gate.sent(lease, now);
                schedule.update(lease.gate, now);
            });
        }
    }

    /** Widens the gap between a host's requests, after a pause that may be zero. Both survive a restart. */
    public void slowDown(Lease lease, Duration pause) {
        change(now -> {
            lease.gate.slowDown(lease.leasedAt, now + pause.toNanos(), now);
            log.put(Topic.PACE.of(lease.gate.host), lease.gate.save());
            schedule.update(lease.gate, now);
        });
    }

    /** Reserves a line for a redirect's target, and returns false if the page limits leave none. */
    public boolean reserveLine(Lease lease) {
        lock.lock();
        try {
            Job job = Objects.requireNonNull(lease.job);
            boolean fits = budget.room(lease.site.gate) > 0;
            budget.reserve(lease.site.gate, job, job.reserved + (fits ? 1 : 0));
            return fits;
        } finally {
            lock.unlock();
        }
    }

    /** Ends a lease whose URL is done, having written this many lines. */
    public void done(Lease lease, int lines) {
        end(lease, now -> {
            if (budget.reserve(lease.site.gate, Objects.requireNonNull(lease.job), lines)) {
                roster.budgetFreed(now);
            }
        });
    }

    /** Ends a lease whose entry has been rewritten for another request: a retry, or the next hop of a redirect. */
    public void again(Lease lease, QueuedUrl rewritten) {
        end(lease, now -> {
            Job job = Objects.requireNonNull(lease.job);
            job.entry = rewritten;
            job.wentStale = false;
            lease.site.window.putBack(job);
        });
    }

    /** Ends a lease whose kept-alive connection had been closed. That counts as no attempt. */
    public void againOnNewConnection(Lease lease) {
        end(lease, now -> {
            if (lease.job == null) {
                lease.site.robots.wentStale = true;
            } else {
                lease.job.wentStale = true;
                lease.site.window.putBack(lease.job);
            }
        });
    }

    /** Ends a lease, and all requests to its origin for this run. The URLs stay queued. */
    public void park(Lease lease, String cause) {
        end(lease, now -> {
            log.put(Topic.PARKED.of(lease.site.origin), cause);
            lease.site.parked = true;
            if (lease.job == null) {
                lease.site.robots.failed(0);
            } else {
                lease.site.window.putBack(lease.job);
            }
        });
    }

    /** Ends a lease for robots.txt, which is now known. */
    public void robotsLearned(Lease lease, Duration crawlDelay) {
        end(lease, now -> {
            lease.site.robots.learned(crawlDelay.toNanos(), now + ROBOTS_LIFE.toNanos());
            lease.site.gate.obeyCrawlDelay(crawlDelay.toNanos());
        });
    }

    /** Ends a lease for robots.txt, which must be asked for elsewhere. */
    public void robotsMoved(Lease lease, WebUrl target) {
        end(lease, now -> lease.site.robots.redirected(target));
    }

    /** Ends a lease for robots.txt, which must be tried again. */
    public void robotsFailed(Lease lease, long nextTry) {
        end(lease, now -> lease.site.robots.failed(nextTry));
    }

    /** Wakes no worker, because the caller is about to ask for the next turn itself. */
    private void end(Lease lease, LongConsumer outcome) {
        lock.lock();
        try {
            long now = clock.now();
            SiteQueue site = lease.site;
            outcome.accept(now);
            inFlight--;
            site.inFlight--;
            lease.gate.leave(lease, now);
            if (lease.welcomed && lease.gate.recover(lease.leasedAt)) {
                log.put(Topic.PACE.of(lease.gate.host), lease.gate.save());
            }
            if (lease.job == null) {
                site.robots.inFlight = false;
                roster.route(site, site.robots.url.host(), now);
            }
            if (site.parked) {
                roster.empty(site, now);
            }
            site.lastCommit = log.openNumber();
            schedule.update(lease.gate, now);
            if (site.gate != lease.gate) {
                schedule.update(site.gate, now);
            }
            if (schedule.firstDueAt() > now && site.nextJob(now, budget) == null) {
                log.hurry();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Brings memory up to date with the store, after the log was sealed and its commit, if any, written. */
    public void committed(@Nullable Commit commit) {
        windows.committed(commit, log.openNumber() - 1);
    }

    /** Returns whether nothing is left that this run may do. */
    public boolean isFinished() {
        lock.lock();
        try {
            // A lease's changes are in the log before it ends, so with none in flight an empty log stays empty.
            return inFlight == 0
                    && log.isEmpty()
                    && schedule.firstDueAt() == Clock.NEVER
                    && !roster.mayHaveDormantWork();
        } finally {
            lock.unlock();
        }
    }

    /** Hands out no more turns. */
    public void close() {
        change(now -> {
            closed = true;
            work.signalAll();
        });
    }

    private void change(LongConsumer action) {
        lock.lock();
        try {
            action.accept(clock.now());
        } finally {
            wakeAWorkerAndUnlock();
        }
    }

    /** One is enough: each worker that gets a turn wakes the next. */
    private void wakeAWorkerAndUnlock() {
        if (schedule.firstDueAt() < alarm) {
            work.signal();
        }
        lock.unlock();
    }
}
