package dev.bloomcrawl.frontier;

import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps the queues' windows in step with the store. */
final class Windows {
    private final long allWeight;

    private final Store store;
    private final Roster roster;
    private final Schedule schedule;
    private final Consumer<LongConsumer> locked;

    /** The queues whose windows may be running low. Guarded by the frontier's lock. */
    private final Set<SiteQueue> stirred = new LinkedHashSet<>();

    /** {@code locked} runs an action under the frontier's lock, and tells it the time. */
    Windows(Store store, Roster roster, Schedule schedule, long allWeight, Consumer<LongConsumer> locked) {
        this.allWeight = allWeight;
        this.store = store;
        this.roster = roster;
        this.schedule = schedule;
        this.locked = locked;
    }

    void takenFrom(SiteQueue site) {
        stirred.add(site);
    }

    /** For the committer, which does not hold the lock. The number is that of the latest durable commit. */
    void committed(@Nullable Commit commit, long number) {
        List<SiteQueue> changed = new ArrayList<>();
        locked.accept(now -> {
            if (commit != null) {
                apply(commit, now);
            }
            changed.addAll(stirred);
            stirred.clear();
        });
        // Before the sweep, which would take a queue with an empty window for an idle one.
        changed.forEach(this::refill);
        changed.clear();
        locked.accept(now -> changed.addAll(roster.sweep(number, now)));
        changed.forEach(this::refill);
    }

    private void apply(Commit commit, long now) {
        for (QueuedUrl entry : commit.dequeued()) {
            SiteQueue site = Objects.requireNonNull(roster.find(entry.url().origin()));
            site.window.dequeued(entry);
            stirred.add(site);
        }
        for (QueuedUrl entry : commit.enqueued()) {
            SiteQueue site = roster.findOrLoad(entry.url().origin(), now);
            if (site != null && !site.parked) {
                site.window.enqueued(entry, windowLimit());
                stirred.add(site);
            }
        }
        stirred.forEach(site -> schedule.update(site.gate, now));
    }

    /** Reads without the lock: workers only take from a window, and only this thread moves its end. */
    private void refill(SiteQueue site) {
        long[] wanted = new long[1];
        locked.accept(now -> wanted[0] = site.parked ? 0 : site.window.wants(windowLimit()));
        while (wanted[0] > 0) {
            List<QueuedUrl> entries = new ArrayList<>();
            boolean toTheEnd = store.readQueue(site.origin, site.window.unreadFrom(), entry -> {
                entries.add(entry);
                wanted[0] -= entry.weight();
                return wanted[0] > 0;
            });
            locked.accept(now -> {
                site.window.refill(entries, toTheEnd);
                schedule.update(site.gate, now);
                // All that was read may have been taken already.
                wanted[0] = site.parked ? 0 : site.window.wants(windowLimit());
            });
        }
    }

    private long windowLimit() {
        return Math.max(
                1, Math.min(256 << 10, allWeight / Math.max(1, roster.sites().size())));
    }
}
