package dev.bloomcrawl.fetch;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A thread-safe map that drops what was used least recently, to keep the sum of its weights within a bound. */
public final class LruCache<V> {
    private record Weighed<V>(V value, long weight) {}

    private final Map<String, Weighed<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final long maxWeight;
    private long weight;

    public LruCache(long maxWeight) {
        this.maxWeight = maxWeight;
    }

    public synchronized @Nullable V get(String key) {
        Weighed<V> entry = entries.get(key);
        return entry == null ? null : entry.value();
    }

    /** Adds or weighs an entry anew, and returns the other values that had to go. */
    public synchronized List<V> put(String key, V value, long valueWeight) {
        List<V> dropped = new ArrayList<>();
        Weighed<V> before = entries.put(key, new Weighed<>(value, valueWeight));
        weight += valueWeight - (before == null ? 0 : before.weight());
        if (before != null && !before.value().equals(value)) {
            dropped.add(before.value());
        }
        for (Iterator<Weighed<V>> oldest = entries.values().iterator(); weight > maxWeight && entries.size() > 1; ) {
            Weighed<V> entry = oldest.next();
            oldest.remove();
            weight -= entry.weight();
            dropped.add(entry.value());
        }
        return dropped;
    }

    public synchronized void putIfAbsent(String key, V value, long valueWeight) {
        if (!entries.containsKey(key)) {
            put(key, value, valueWeight);
        }
    }

    synchronized List<V> values() {
        return entries.values().stream().map(Weighed::value).toList();
    }
}
