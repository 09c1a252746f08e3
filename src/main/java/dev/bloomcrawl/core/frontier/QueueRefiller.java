package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Updates the origins' buffers after each commit, and refills those that run low from the store. */
final class QueueRefiller {
    private final long allWeight;

    private final Store store;
    private final ActiveOrigins origins;
    private final Schedule schedule;
    private final Consumer<LongConsumer> locked;

    /** The queues whose buffers may be running low. Guarded by the frontier's lock. */
    private final Set<OriginQueue> changedQueues = new LinkedHashSet<>();

    /** {@code locked} runs an action under the frontier's lock, and tells it the time. */
    QueueRefiller(
            Store store, ActiveOrigins origins, Schedule schedule, long allWeight, Consumer<LongConsumer> locked) {
        this.allWeight = allWeight;
        this.store = store;
        this.origins = origins;
        this.schedule = schedule;
        this.locked = locked;
    }

    void takenFrom(OriginQueue queue) {
        changedQueues.add(queue);
    }

    /** For the committer, which does not hold the lock. The number is that of the latest durable commit. */
    void committed(@Nullable Commit commit, long number) {
        List<OriginQueue> changed = new ArrayList<>();
        locked.accept(now -> {
            if (commit != null) {
                apply(commit, now);
            }
            changed.addAll(changedQueues);
            changedQueues.clear();
        });
        // Refill before the sweep, which would evict a queue with an empty buffer as idle.
        changed.forEach(this::refill);
        changed.clear();
        locked.accept(now -> changed.addAll(origins.sweep(number, now)));
        changed.forEach(this::refill);
    }

    private void apply(Commit commit, long now) {
        for (QueuedUrl entry : commit.dequeued()) {
            OriginQueue queue = origins.find(entry.url().origin());
            // An entry that was only moved may be of an origin that is not in memory.
            if (queue != null) {
                queue.buffer.dequeued(entry);
                changedQueues.add(queue);
            }
        }
        for (QueuedUrl entry : commit.enqueued()) {
            OriginQueue queue = origins.findOrLoad(entry.url().origin(), now);
            if (queue != null && !queue.parked) {
                queue.buffer.enqueued(entry, bufferLimit());
                changedQueues.add(queue);
            }
        }
        changedQueues.forEach(queue -> schedule.update(queue.host, now));
    }

    /** Reads without the lock: workers only take from a buffer, and only this thread moves its end. */
    private void refill(OriginQueue queue) {
        long[] wanted = new long[1];
        locked.accept(now -> wanted[0] = queue.parked ? 0 : queue.buffer.wants(bufferLimit()));
        while (wanted[0] > 0) {
            List<QueuedUrl> entries = new ArrayList<>();
            boolean toTheEnd = store.readQueue(queue.origin, queue.buffer.unreadFrom(), entry -> {
                entries.add(entry);
                wanted[0] -= entry.weight();
                return wanted[0] > 0;
            });
            locked.accept(now -> {
                queue.buffer.refill(entries, toTheEnd);
                schedule.update(queue.host, now);
                // All that was read may have been taken already.
                wanted[0] = queue.parked ? 0 : queue.buffer.wants(bufferLimit());
            });
        }
    }

    private long bufferLimit() {
        return Math.max(
                1, Math.min(256 << 10, allWeight / Math.max(1, origins.queues().size())));
    }
}
