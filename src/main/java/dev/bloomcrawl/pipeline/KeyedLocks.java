package dev.bloomcrawl.pipeline;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** One lock for each key, so that only one thread at a time fetches the same thing. A lock exists only while it is held. */
public final class KeyedLocks {
    public interface Locked extends AutoCloseable {
        @Override
        void close();
    }

    private final Map<String, CountDownLatch> held = new ConcurrentHashMap<>();

    public Locked lock(String key) throws InterruptedException {
        CountDownLatch mine = new CountDownLatch(1);
        for (CountDownLatch other; (other = held.putIfAbsent(key, mine)) != null; ) {
            other.await();
        }
        return () -> {
            held.remove(key);
            mine.countDown();
        };
    }
}
