package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The origins whose queues are in memory, up to a fixed number. The others are <em>dormant</em>: only the store knows
 * them. A <em>sweep</em> walks the store's queues and loads them when there is room. Whenever a dormant origin has
 * work that it could do, a sweep is under way or due. Guarded by the frontier's lock.
 */
final class ActiveOrigins {
    private static final long WORTH_EVICTING = Duration.ofMillis(500).toNanos();
    private static final int SWEEP_STEP = 512;

    /** In a crowd, every origin first gets one page. Later turns are longer, as each costs a load and a connection. */
    private static final int FIRST_QUANTUM = 1;

    private static final int LATER_QUANTUM = 8;

    private static final Settings.Politeness UNPACED =
            new Settings.Politeness(Duration.ZERO, 4, 4, false, false, false);

    private final Settings settings;
    private final int capacity;
    private final Predicate<String> isLocal;
    private final Store store;
    private final CommitLog log;
    private final PageBudget budget;
    private final Schedule schedule;
    private final OutageWatch outages;
    private final List<OriginQueue> retiring = new ArrayList<>();
    private final Map<String, OriginQueue> queues = new LinkedHashMap<>();
    private final Map<String, HostPoliteness> hosts = new HashMap<>();

    /** The last origin that the sweep has passed, or null between sweeps. */
    private @Nullable String sweptTo;

    private long nextSweepAt;

    /** The first sweep skips the origins that were in memory before it, as others have not had a turn yet. */
    private boolean firstSweep = true;

    private boolean hasBeenFull;

    ActiveOrigins(
            Settings settings,
            Frontier.Tuning tuning,
            Store store,
            CommitLog log,
            PageBudget budget,
            Schedule schedule,
            OutageWatch outages) {
        this.outages = outages;
        this.settings = settings;
        this.capacity = tuning.maxOrigins();
        this.isLocal = tuning.isLocal();
        this.store = store;
        this.log = log;
        this.budget = budget;
        this.schedule = schedule;
    }

    Collection<OriginQueue> queues() {
        return queues.values();
    }

    @Nullable
    OriginQueue find(String origin) {
        return queues.get(origin);
    }

    /** Returns the queue of an origin that just got work, or null if a sweep must find it later. */
    @Nullable
    OriginQueue findOrLoad(String origin, long now) {
        OriginQueue queue = queues.get(origin);
        if (queue == null && queues.size() >= capacity) {
            sweepBy(now);
            return null;
        }
        return queue != null ? queue : load(origin, now);
    }

    boolean mayHaveDormantWork() {
        return !retiring.isEmpty() || (!budget.isSpent() && (sweptTo != null || nextSweepAt != Clock.NEVER));
    }

    /**
     * Takes one step of the sweep, if one is due, and returns the queues that it woke.
     *
     * @param committed the number of the latest durable commit
     */
    List<OriginQueue> sweep(long committed, long now) {
        retiring.removeIf(queue -> finishRetiring(queue, committed, now));
        if (budget.isSpent() || (sweptTo == null && now < nextSweepAt)) {
            return List.of();
        }
        if (queues.size() >= capacity) {
            evictIdle(committed, now);
        }
        int step = Math.min(SWEEP_STEP, capacity - queues.size());
        if (step <= 0) {
            retireSome(now);
            return List.of();
        }
        if (sweptTo == null) {
            sweptTo = "";
            nextSweepAt = Clock.NEVER;
        }
        List<String> origins = store.queuedOriginsAfter(sweptTo, step);
        sweptTo = origins.size() < step ? null : origins.get(step - 1);
        List<OriginQueue> woken = new ArrayList<>();
        for (String origin : origins) {
            if (!queues.containsKey(origin) && isWorthWaking(origin, now)) {
                woken.add(load(origin, now));
            }
        }
        firstSweep &= sweptTo != null;
        if (sweptTo != null && queues.size() < capacity) {
            log.hurry();
        }
        return woken;
    }

    /**
     * Counts a page against its origin's turn. While others still wait for their first, the turn ends at once and not at the
     * next commit. Otherwise a slow disk would let the first origins spend the whole page limit.
     */
    void served(OriginQueue queue, long now) {
        queue.quantum--;
        if (firstSweep && hasBeenFull) {
            retireIfTurnIsOver(queue, now);
        }
    }

    /** Sends a queue's next request under the politeness of a host: its own, or the one that its robots.txt redirects to. */
    void route(OriginQueue queue, String name, long now) {
        HostPoliteness before = queue.nextHost;
        if (before.name.equals(name)) {
            return;
        }
        if (before != queue.host) {
            leave(before, queue);
        }
        queue.nextHost = politenessOf(name, now);
        if (queue.nextHost != queue.host) {
            queue.nextHost.users.add(queue);
        }
    }

    /** Gives back the reservations of a queue that will make no more requests for now. */
    void empty(OriginQueue queue, long now) {
        boolean freed = false;
        queue.dropPendingFailures();
        for (UrlTask job : queue.buffer.clear()) {
            freed |= budget.reserve(queue.host, job, 0);
        }
        if (freed) {
            budgetFreed(now);
        }
    }

    void budgetFreed(long now) {
        queues.values().forEach(queue -> schedule.update(queue, now));
        // A dormant origin may have been passed over for the limit.
        sweepBy(now);
    }

    private boolean isWorthWaking(String origin, long now) {
        if (log.metadata(Topic.PARKED.of(origin)) != null) {
            return false;
        }
        String dormant = log.metadata(Topic.DORMANT.of(origin));
        if (dormant != null && firstSweep) {
            sweepBy(now);
            return false;
        }
        long wakeAt = dormant == null ? 0 : Long.parseLong(dormant.substring(0, dormant.indexOf(',')));
        if (wakeAt > now + WORTH_EVICTING) {
            // Origins are woken a little early, and so in groups, or each would need a sweep of its own.
            sweepBy(Math.max(now + WORTH_EVICTING / 2, wakeAt - WORTH_EVICTING));
            return false;
        }
        String name = hostOf(origin);
        HostPoliteness host = hosts.get(name);
        return !budget.isSpent(host != null ? host : loadPoliteness(name, now));
    }

    private OriginQueue load(String origin, long now) {
        OriginQueue queue = new OriginQueue(origin, politenessOf(hostOf(origin), now), settings);
        queue.parked = log.metadata(Topic.PARKED.of(origin)) != null;
        String dormant = log.metadata(Topic.DORMANT.of(origin));
        queue.quantum = dormant == null ? FIRST_QUANTUM : LATER_QUANTUM;
        if (dormant != null) {
            String[] parts = dormant.split(",", -1);
            queue.robots.restore(parts[1]);
            queue.health.restore(parts[2]);
            queue.host.obeyCrawlDelay(queue.robots.crawlDelay);
        }
        outages.loaded(queue);
        queue.host.users.add(queue);
        schedule.sendToBack(queue);
        queues.put(origin, queue);
        hasBeenFull |= queues.size() >= capacity;
        return queue;
    }

    private void evictIdle(long committed, long now) {
        for (OriginQueue queue : List.copyOf(queues.values())) {
            if (isBusy(queue, committed) || mustStay(queue) || queue.retiring) {
                continue;
            }
            boolean waitsForOthers = queue.dueAt == Clock.NEVER && queue.nextJob(now, budget) != null;
            if (queue.dueAt > now + WORTH_EVICTING && !waitsForOthers) {
                evict(queue, now);
            }
        }
    }

    /** Makes room for the origins that wait, among those that have been in memory longest and have had their turn. */
    private void retireSome(long now) {
        int most = Math.min(SWEEP_STEP, capacity / 8 + 1);
        for (Iterator<OriginQueue> oldest = queues.values().iterator(); oldest.hasNext() && retiring.size() < most; ) {
            retireIfTurnIsOver(oldest.next(), now);
        }
    }

    private void retireIfTurnIsOver(OriginQueue queue, long now) {
        if (queue.quantum <= 0 && !queue.retiring && !mustStay(queue)) {
            queue.retiring = true;
            retiring.add(queue);
            schedule.update(queue, now);
        }
    }

    /** Returns false while its last requests are not over and committed. */
    private boolean finishRetiring(OriginQueue queue, long committed, long now) {
        if (mustStay(queue)) {
            queue.retiring = false;
            schedule.update(queue, now);
            return true;
        }
        if (isBusy(queue, committed)) {
            return false;
        }
        evict(queue, now);
        sweepBy(now);
        return true;
    }

    /** An entry whose end is not committed would be read, and fetched, again. */
    private static boolean isBusy(OriginQueue queue, long committed) {
        return queue.inFlight > 0 || queue.lastCommit > committed;
    }

    private boolean mustStay(OriginQueue queue) {
        return queue.robots.redirects > 0 || outages.needs(queue);
    }

    private void evict(OriginQueue queue, long now) {
        long wakeAt = queue.dueAt == Clock.NEVER ? 0 : queue.dueAt;
        if (wakeAt != 0) {
            sweepBy(wakeAt - WORTH_EVICTING);
        }
        log.put(Topic.DORMANT.of(queue.origin), wakeAt + "," + queue.robots.save() + "," + queue.health.save());
        queues.remove(queue.origin);
        schedule.sendToBack(queue);
        empty(queue, now);
        leave(queue.host, queue);
        schedule.update(queue.host, now);
    }

    private void leave(HostPoliteness host, OriginQueue queue) {
        host.users.remove(queue);
        dropIfUnused(host);
    }

    void dropIfUnused(HostPoliteness host) {
        if (host.users.isEmpty() && host.sideRequests == 0) {
            hosts.remove(host.name);
            log.put(Topic.PACE.of(host.name), host.save());
        }
    }

    HostPoliteness politenessOf(String name, long now) {
        return hosts.computeIfAbsent(name, absent -> loadPoliteness(name, now));
    }

    private HostPoliteness loadPoliteness(String name, long now) {
        return new HostPoliteness(
                name,
                isLocal.test(name) ? UNPACED : settings.politeness(),
                store.pagesOf(name),
                log.metadata(Topic.PACE.of(name)),
                now);
    }

    private void sweepBy(long time) {
        nextSweepAt = Math.min(nextSweepAt, time);
    }

    private static String hostOf(String origin) {
        return WebUrl.restore(origin + "/").host();
    }
}
