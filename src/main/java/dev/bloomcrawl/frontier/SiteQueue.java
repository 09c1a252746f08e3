package dev.bloomcrawl.frontier;

import dev.bloomcrawl.store.QueuedUrl;
import org.jspecify.annotations.Nullable;

/**
 * One origin that is in memory. Queues go by origin because robots.txt does, and so that a dead port cannot park the
 * rest of its host. Guarded by the frontier's lock.
 */
final class SiteQueue {
    final String origin;
    final HostGate gate;
    final RobotsState robots;
    final Window window = new Window();

    /** Differs from {@link #gate} while robots.txt redirects to another host. */
    HostGate nextGate;

    boolean parked;
    int inFlight;

    /** The number of a commit that holds all of this origin's changes. */
    long lastCommit;

    /** With {@link #turn}, its key in the schedule. */
    long dueAt = Clock.NEVER;

    long turn;

    SiteQueue(String origin, HostGate gate, boolean obeysRobots) {
        this.origin = origin;
        this.gate = gate;
        this.nextGate = gate;
        this.robots = new RobotsState(origin, obeysRobots);
    }

    @Nullable
    Job nextJob(long now, PageBudget budget) {
        return parked || robots.inFlight ? null : window.peek(now, job -> budget.fits(gate, job));
    }

    boolean needsRobots(long now) {
        return now >= robots.freshUntil;
    }

    /** Returns when its next request may start, as far as can be known now. */
    long nextTurn(long now, PageBudget budget) {
        long opensAt = nextGate.opensAt();
        Job job = opensAt == Clock.NEVER ? null : nextJob(now, budget);
        return job == null || waitsForLowerLevel(job)
                ? Clock.NEVER
                : Math.max(opensAt, Math.max(job.entry.notBefore(), robots.notBefore));
    }

    /** A host is crawled level by level over all its schemes and ports, as they redirect to each other. */
    private boolean waitsForLowerLevel(Job job) {
        int level = QueuedUrl.levelOf(job.entry.position());
        return level > 0
                && job.reserved == 0
                && job.entry.notBefore() == 0
                && gate.users.stream()
                        .anyMatch(other -> other.gate == gate && !other.parked && other.window.lowestLevel() < level);
    }
}
