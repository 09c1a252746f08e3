package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.frontier.Clock;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.fetch.Network;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * The disk, network and clock that a crawl uses, and a few sizes and times. Tests replace them to cut the power, fake
 * a resolver or move time.
 *
 * @param stores wraps the store once it is open
 * @param originsInMemory at least this many; more with many threads
 * @param warcBytes the size at which a WARC file is rolled
 */
public record Environment(
        Disk disk,
        UnaryOperator<Store> stores,
        Network network,
        Clock clock,
        Duration firstRetryWait,
        int originsInMemory,
        long warcBytes,
        Hooks hooks) {
    public static Environment real(Hooks hooks) {
        return new Environment(
                new Disk(),
                store -> store,
                new Network(),
                Clock.system(),
                Duration.ofSeconds(1),
                4096,
                1_000_000_000,
                hooks);
    }
}
