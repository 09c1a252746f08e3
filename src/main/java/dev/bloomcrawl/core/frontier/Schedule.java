package dev.bloomcrawl.core.frontier;

import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Orders the origins that have a request to make by the time at which they may make it. Guarded by the frontier's
 * lock.
 */
final class Schedule {
    private final PageBudget budget;
    private final NavigableSet<OriginQueue> queues = new TreeSet<>((one, other) -> one.dueAt != other.dueAt
            ? Long.compare(one.dueAt, other.dueAt)
            : Long.compare(one.sequence, other.sequence));
    private long turns;

    Schedule(PageBudget budget) {
        this.budget = budget;
    }

    long firstDueAt() {
        return queues.isEmpty() ? Clock.NEVER : queues.first().dueAt;
    }

    @Nullable
    OriginQueue firstDue(long now) {
        return firstDueAt() <= now ? queues.first() : null;
    }

    /** Puts a queue in its right place, after any change to it. */
    void update(OriginQueue queue, long now) {
        long dueAt = queue.nextRequestAt(now, budget);
        if (dueAt != queue.dueAt) {
            remove(queue);
            queue.dueAt = dueAt;
            if (dueAt != Clock.NEVER) {
                queues.add(queue);
            }
        }
    }

    void update(HostPoliteness host, long now) {
        for (int i = 0; i < host.users.size(); i++) {
            update(host.users.get(i), now);
        }
    }

    /** Takes a queue out, and puts it behind the others of its host for when it returns. */
    void sendToBack(OriginQueue queue) {
        remove(queue);
        queue.sequence = ++turns;
    }

    private void remove(OriginQueue queue) {
        if (queue.dueAt != Clock.NEVER) {
            queues.remove(queue);
            queue.dueAt = Clock.NEVER;
        }
    }
}
