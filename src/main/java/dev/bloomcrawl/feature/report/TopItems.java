package dev.bloomcrawl.feature.report;

import dev.bloomcrawl.feature.audit.Findings;
import dev.bloomcrawl.feature.audit.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Keeps the greatest few of any number of items, and counts them all. */
final class TopItems<T> {
    private final PriorityQueue<T> kept;
    private final Comparator<T> order;
    private final int size;
    private long count;

    TopItems(int size, Comparator<T> order) {
        this.size = size;
        this.order = order;
        this.kept = new PriorityQueue<>(order);
    }

    /** Returns the causes of a rule's findings that are met most often. */
    static TopItems<Findings.Group> largestGroups(Findings findings, Rule rule, int size) {
        TopItems<Findings.Group> groups = new TopItems<>(size, Comparator.comparingLong(Findings.Group::size));
        findings.forEachGroup(rule, groups::add);
        return groups;
    }

    /** Returns the item that had to go, if one did. */
    @Nullable
    T add(T item) {
        count++;
        kept.add(item);
        return kept.size() > size ? kept.poll() : null;
    }

    long count() {
        return count;
    }

    List<T> greatestFirst() {
        return kept.stream().sorted(order.reversed()).toList();
    }
}
