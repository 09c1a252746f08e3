package dev.bloomcrawl.frontier;

import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The queues that have a request to make, by when they may make it. Guarded by the frontier's lock. */
final class Schedule {
    private final PageBudget budget;
    private final NavigableSet<SiteQueue> queues = new TreeSet<>((one, other) ->
            one.dueAt != other.dueAt ? Long.compare(one.dueAt, other.dueAt) : Long.compare(one.turn, other.turn));
    private long turns;

    Schedule(PageBudget budget) {
        this.budget = budget;
    }

    long firstDueAt() {
        return queues.isEmpty() ? Clock.NEVER : queues.first().dueAt;
    }

    @Nullable
    SiteQueue firstDue(long now) {
        return firstDueAt() <= now ? queues.first() : null;
    }

    /** Puts a queue in its right place, after any change to it. */
    void update(SiteQueue site, long now) {
        long dueAt = site.nextTurn(now, budget);
        if (dueAt != site.dueAt) {
            remove(site);
            site.dueAt = dueAt;
            if (dueAt != Clock.NEVER) {
                queues.add(site);
            }
        }
    }

    void update(HostGate gate, long now) {
        for (int i = 0; i < gate.users.size(); i++) {
            update(gate.users.get(i), now);
        }
    }

    /** Takes a queue out, and puts it behind the others of its host for when it returns. */
    void sendToBack(SiteQueue site) {
        remove(site);
        site.turn = ++turns;
    }

    private void remove(SiteQueue site) {
        if (site.dueAt != Clock.NEVER) {
            queues.remove(site);
            site.dueAt = Clock.NEVER;
        }
    }
}
