package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.fetch.LruCache;

/** A set of names in the store, behind a cache, as it is asked for every page. Thread-safe. */
final class Marks {
    private final Entries entries;
    private final LruCache<Boolean> cache;

    Marks(Entries entries, long cacheBytes) {
        this.entries = entries;
        this.cache = new LruCache<>(cacheBytes);
    }

    boolean has(String name) {
        Boolean cached = cache.get(name);
        if (cached != null) {
            return cached;
        }
        // This takes no lock while it reads, as its caller may hold the commit log's.
        boolean isMarked = entries.number(name) > 0;
        cache.putIfAbsent(name, isMarked, weightOf(name));
        return isMarked;
    }

    void add(String name) {
        if (!Boolean.TRUE.equals(cache.get(name))) {
            entries.put(name, 1);
            cache.put(name, true, weightOf(name));
        }
    }

    private static long weightOf(String name) {
        return 120L + name.length();
    }
}
