package dev.bloomcrawl.core.scope;

import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The hosts, domains and path prefixes that the seeds put in scope. There may be millions, so they are on disk behind
 * a bounded cache. Thread-safe.
 */
public final class ScopeRoots {
    private static final int CACHED = 16_384;
    private static final int LONGEST_CACHED = 300;

    private final Predicate<String> isStored;
    private final Consumer<String> store;
    private final Map<String, Boolean> cache = new ConcurrentHashMap<>();

    public ScopeRoots(Predicate<String> isStored, Consumer<String> store) {
        this.isStored = isStored;
        this.store = store;
    }

    static ScopeRoots in(CommitLog log) {
        return new ScopeRoots(
                root -> log.metadata(Topic.ROOT.of(root)) != null, root -> log.put(Topic.ROOT.of(root), ""));
    }

    void add(String root) {
        if (!Boolean.TRUE.equals(cache.get(root))) {
            store.accept(root);
            if (makeRoomFor(root)) {
                cache.put(root, true);
            }
        }
    }

    boolean contains(String root) {
        Boolean known = cache.get(root);
        if (known != null) {
            return known;
        }
        // The look-up and the caching are atomic, or a stale "no" could overwrite a root that is being added.
        return makeRoomFor(root) ? cache.computeIfAbsent(root, isStored::test) : isStored.test(root);
    }

    private boolean makeRoomFor(String root) {
        if (cache.size() >= CACHED) {
            cache.clear();
        }
        return root.length() <= LONGEST_CACHED;
    }
}
