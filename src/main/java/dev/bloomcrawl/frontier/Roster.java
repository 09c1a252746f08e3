package dev.bloomcrawl.frontier;

import dev.bloomcrawl.settings.Settings;
import dev.bloomcrawl.store.Note.Topic;
import dev.bloomcrawl.store.Store;
import dev.bloomcrawl.url.WebUrl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bounded set of origins that are in memory. The others are <em>dormant</em>: only the store knows them, and a sweep
 * over its queues finds them again. Whenever a dormant origin has work that it could do, a sweep is under way or due.
 * Guarded by the frontier's lock.
 */
final class Roster {
    private static final long WORTH_EVICTING = Duration.ofMillis(500).toNanos();
    private static final int SWEEP_STEP = 512;

    /** In a crowd, every origin first gets one page. Later turns are longer, as each costs a load and a connection. */
    private static final int FIRST_QUANTUM = 1;

    private static final int LATER_QUANTUM = 8;

    private final Settings settings;
    private final int capacity;
    private final Store store;
    private final CommitLog log;
    private final PageBudget budget;
    private final Schedule schedule;
    private final OutageWatch outages;
    private final List<SiteQueue> retiring = new ArrayList<>();
    private final Map<String, SiteQueue> sites = new LinkedHashMap<>();
    private final Map<String, HostGate> gates = new HashMap<>();

    /** The last origin that the sweep has passed, or null between sweeps. */
    private @Nullable String sweptTo;

    private long nextSweepAt;

    Roster(
            Settings settings,
            int capacity,
            Store store,
            CommitLog log,
            PageBudget budget,
            Schedule schedule,
            OutageWatch outages) {
        this.outages = outages;
        this.settings = settings;
        this.capacity = capacity;
        this.store = store;
        this.log = log;
        this.budget = budget;
        this.schedule = schedule;
    }

    Collection<SiteQueue> sites() {
        return sites.values();
    }

    @Nullable
    SiteQueue find(String origin) {
        return sites.get(origin);
    }

    /** Returns the queue of an origin that just got work, or null if a sweep must find it later. */
    @Nullable
    SiteQueue findOrLoad(String origin, long now) {
        SiteQueue site = sites.get(origin);
        if (site == null && sites.size() >= capacity) {
            sweepBy(now);
            return null;
        }
        return site != null ? site : load(origin, now);
    }

    boolean mayHaveDormantWork() {
        return !retiring.isEmpty() || (!budget.isSpent() && (sweptTo != null || nextSweepAt != Clock.NEVER));
    }

    /**
     * Takes one step of the sweep, if one is due, and returns the queues that it woke.
     *
     * @param committed the number of the latest durable commit
     */
    List<SiteQueue> sweep(long committed, long now) {
        retiring.removeIf(site -> finishRetiring(site, committed, now));
        if (budget.isSpent() || (sweptTo == null && now < nextSweepAt)) {
            return List.of();
        }
        if (sites.size() >= capacity) {
            evictIdle(committed, now);
        }
        int step = Math.min(SWEEP_STEP, capacity - sites.size());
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
        List<SiteQueue> woken = new ArrayList<>();
        for (String origin : origins) {
            if (!sites.containsKey(origin) && isWorthWaking(origin, now)) {
                woken.add(load(origin, now));
            }
        }
        if (sweptTo != null && sites.size() < capacity) {
            log.hurry();
        }
        return woken;
    }

    /** Sends a queue's next request through the gate of a host, its own or another. */
    void route(SiteQueue site, String host, long now) {
        HostGate before = site.nextGate;
        if (before.host.equals(host)) {
            return;
        }
        if (before != site.gate) {
            leave(before, site);
        }
        site.nextGate = gateOf(host, now);
        if (site.nextGate != site.gate) {
            site.nextGate.users.add(site);
        }
    }

    /** Gives back the reservations of a queue that will make no more requests for now. */
    void empty(SiteQueue site, long now) {
        boolean freed = false;
        site.dropHeldFailures();
        for (Job job : site.window.clear()) {
            freed |= budget.reserve(site.gate, job, 0);
        }
        if (freed) {
            budgetFreed(now);
        }
    }

    void budgetFreed(long now) {
        sites.values().forEach(site -> schedule.update(site, now));
        // A dormant origin may have been passed over for the limit.
        sweepBy(now);
    }

    private boolean isWorthWaking(String origin, long now) {
        if (log.note(Topic.PARKED.of(origin)) != null) {
            return false;
        }
        String dormant = log.note(Topic.DORMANT.of(origin));
        long wakeAt = dormant == null ? 0 : Long.parseLong(dormant.substring(0, dormant.indexOf(',')));
        if (wakeAt > now + WORTH_EVICTING) {
            // Waking early, and in groups, keeps sweeps apart.
            sweepBy(Math.max(now + WORTH_EVICTING / 2, wakeAt - WORTH_EVICTING));
            return false;
        }
        String host = hostOf(origin);
        HostGate gate = gates.get(host);
        return !budget.isSpent(gate != null ? gate : loadGate(host, now));
    }

    private SiteQueue load(String origin, long now) {
        SiteQueue site = new SiteQueue(origin, gateOf(hostOf(origin), now), settings);
        site.parked = log.note(Topic.PARKED.of(origin)) != null;
        String dormant = log.note(Topic.DORMANT.of(origin));
        site.quantum = dormant == null ? FIRST_QUANTUM : LATER_QUANTUM;
        if (dormant != null) {
            String[] parts = dormant.split(",", -1);
            site.robots.restore(parts[1]);
            site.health.restore(parts[2]);
            site.gate.obeyCrawlDelay(site.robots.crawlDelay);
        }
        outages.loaded(site);
        site.gate.users.add(site);
        schedule.sendToBack(site);
        sites.put(origin, site);
        return site;
    }

    private void evictIdle(long committed, long now) {
        for (SiteQueue site : List.copyOf(sites.values())) {
            if (isBusy(site, committed) || mustStay(site) || site.retiring) {
                continue;
            }
            boolean waitsForOthers = site.dueAt == Clock.NEVER && site.nextJob(now, budget) != null;
            if (site.dueAt > now + WORTH_EVICTING && !waitsForOthers) {
                evict(site, now);
            }
        }
    }

    /** Makes room for the origins that wait, among those that have been in memory longest and have had their turn. */
    private void retireSome(long now) {
        int most = Math.min(SWEEP_STEP, capacity / 8 + 1);
        for (Iterator<SiteQueue> oldest = sites.values().iterator(); oldest.hasNext() && retiring.size() < most; ) {
            SiteQueue site = oldest.next();
            if (site.quantum <= 0 && !site.retiring && !mustStay(site)) {
                site.retiring = true;
                retiring.add(site);
                schedule.update(site, now);
            }
        }
    }

    /** Returns false while its last requests are not over and committed. */
    private boolean finishRetiring(SiteQueue site, long committed, long now) {
        if (mustStay(site)) {
            site.retiring = false;
            schedule.update(site, now);
            return true;
        }
        if (isBusy(site, committed)) {
            return false;
        }
        evict(site, now);
        sweepBy(now);
        return true;
    }

    /** An entry whose end is not committed would be read, and fetched, again. */
    private static boolean isBusy(SiteQueue site, long committed) {
        return site.inFlight > 0 || site.lastCommit > committed;
    }

    private boolean mustStay(SiteQueue site) {
        return site.robots.redirects > 0 || outages.needs(site);
    }

    private void evict(SiteQueue site, long now) {
        long wakeAt = site.dueAt == Clock.NEVER ? 0 : site.dueAt;
        if (wakeAt != 0) {
            sweepBy(wakeAt - WORTH_EVICTING);
        }
        log.put(Topic.DORMANT.of(site.origin), wakeAt + "," + site.robots.save() + "," + site.health.save());
        sites.remove(site.origin);
        schedule.sendToBack(site);
        empty(site, now);
        leave(site.gate, site);
        schedule.update(site.gate, now);
    }

    private void leave(HostGate gate, SiteQueue site) {
        gate.users.remove(site);
        if (gate.users.isEmpty()) {
            gates.remove(gate.host);
            log.put(Topic.PACE.of(gate.host), gate.save());
        }
    }

    private HostGate gateOf(String host, long now) {
        return gates.computeIfAbsent(host, name -> loadGate(name, now));
    }

    private HostGate loadGate(String host, long now) {
        return new HostGate(host, settings.politeness(), store.pagesOf(host), log.note(Topic.PACE.of(host)), now);
    }

    private void sweepBy(long time) {
        nextSweepAt = Math.min(nextSweepAt, time);
    }

    private static String hostOf(String origin) {
        return WebUrl.restore(origin + "/").host();
    }
}
