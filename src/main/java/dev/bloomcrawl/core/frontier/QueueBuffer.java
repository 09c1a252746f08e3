package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.core.store.QueuedUrl;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The front of one origin's stored queue, in memory. Every entry before {@link #unreadFrom} is either waiting here or
 * taken. A taken entry is in flight, due for another request, or done but not yet committed. Guarded by the frontier's
 * lock.
 */
final class QueueBuffer {
    private static final long ALL_READ = Long.MAX_VALUE;

    private final NavigableMap<Long, UrlTask> waiting = new TreeMap<>();
    private final NavigableSet<Long> taken = new TreeSet<>();
    private final NavigableSet<UrlTask> again =
            new TreeSet<>(Comparator.<UrlTask>comparingLong(job -> job.entry.notBefore())
                    .thenComparingLong(job -> job.entry.position()));

    /** Those of the taken entries that are done. The links that they found may come before all that waits. */
    private final NavigableSet<Long> done = new TreeSet<>();
    /** The seeds that are in flight, or whose links are not committed yet. */
    private final Set<Long> openSeeds = new HashSet<>();

    private long unreadFrom;
    private long weight;

    /** Takes note of an entry that was just committed. */
    void enqueued(QueuedUrl entry, long limit) {
        if (entry.position() < unreadFrom) {
            add(entry);
            while (weight > limit && !waiting.isEmpty()) {
                QueuedUrl last = waiting.pollLastEntry().getValue().entry;
                weight -= last.weight();
                unreadFrom = last.position();
            }
        }
    }

    /** An entry that was moved may not have been taken. */
    void dequeued(QueuedUrl entry) {
        openSeeds.remove(entry.position());
        done.remove(entry.position());
        UrlTask job = taken.remove(entry.position()) ? null : waiting.remove(entry.position());
        weight -= job == null ? 0 : job.entry.weight();
    }

    void done(UrlTask job) {
        // Its commit may have been written already.
        if (taken.contains(job.entry.position())) {
            done.add(job.entry.position());
        }
    }

    long unreadFrom() {
        return unreadFrom;
    }

    /** Returns the weight that is worth reading from the store now, or zero. */
    long wants(long limit) {
        boolean low = weight <= limit / 2 || (waiting.isEmpty() && weight < limit);
        return unreadFrom != ALL_READ && low ? limit - weight : 0;
    }

    void refill(List<QueuedUrl> entries, boolean toTheEnd) {
        for (QueuedUrl entry : entries) {
            if (!taken.contains(entry.position())) {
                add(entry);
            }
            unreadFrom = entry.position() + 1;
        }
        if (toTheEnd) {
            unreadFrom = ALL_READ;
        }
    }

    /** Returns the job that should go next, even if its time has not come. */
    @Nullable
    UrlTask peek(long now, Predicate<UrlTask> allowed) {
        UrlTask retry = again.isEmpty()
                ? null
                : again.stream().filter(allowed).findFirst().orElse(null);
        Map.Entry<Long, UrlTask> first = waiting.firstEntry();
        if (first == null || (retry != null && retry.entry.notBefore() <= now)) {
            return retry;
        }
        boolean levelIsOpen = taken.isEmpty() || QueuedUrl.levelOf(first.getKey()) <= QueuedUrl.levelOf(taken.first());
        // What the seeds link to must be queued before the many pages of a sitemap.
        boolean waitsForSeeds = first.getValue().entry.kind() == QueuedUrl.Kind.SITEMAP && !openSeeds.isEmpty();
        boolean waitsForCommit = !done.isEmpty() && QueuedUrl.rankOf(done.first()) < QueuedUrl.rankOf(first.getKey());
        return levelIsOpen && !waitsForSeeds && !waitsForCommit && allowed.test(first.getValue())
                ? first.getValue()
                : retry;
    }

    /** Returns a level below which this queue has nothing left to do. */
    int lowestLevel() {
        long first = waiting.isEmpty() ? unreadFrom : waiting.firstKey();
        return QueuedUrl.levelOf(taken.isEmpty() ? first : Math.min(first, taken.first()));
    }

    void take(UrlTask job) {
        if (!again.remove(job)) {
            waiting.remove(job.entry.position());
            taken.add(job.entry.position());
        }
        if (job.entry.depth() == 0 && job.entry.kind() == QueuedUrl.Kind.PAGE && job.entry.attempts() == 0) {
            openSeeds.add(job.entry.position());
        }
        weight -= job.entry.weight();
    }

    /** Returns the jobs that wait for another request. */
    List<UrlTask> started() {
        return List.copyOf(again);
    }

    /** Takes back a job that needs another request. */
    void putBack(UrlTask job) {
        if (job.entry.notBefore() > 0) {
            openSeeds.remove(job.entry.position());
        }
        again.add(job);
        weight += job.entry.weight();
    }

    /** Forgets the jobs that wait, and returns those that may hold a reservation. They all stay in the store. */
    List<UrlTask> clear() {
        List<UrlTask> started = started();
        again.clear();
        openSeeds.clear();
        waiting.clear();
        weight = 0;
        return started;
    }

    private void add(QueuedUrl entry) {
        if (entry.notBefore() > 0) {
            taken.add(entry.position());
            putBack(new UrlTask(entry));
        } else {
            waiting.put(entry.position(), new UrlTask(entry));
            weight += entry.weight();
        }
    }
}
