package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.RocksLibrary;
import dev.bloomcrawl.core.store.RocksStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A frontier on a real store and a fake clock. Each test plays the workers and the committer itself. */
abstract class FrontierTestBase {
    private static final long START = 1_800_000_000_000_000_000L;

    Frontier frontier;
    CommitLog log;
    private RocksStore store;
    private long now = START;

    @BeforeEach
    void openStore(@TempDir Path directory) throws IOException {
        RocksLibrary.load(directory);
        store = new RocksStore(directory, RocksStore.Access.CREATE);
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    /** Starts a frontier, or starts it anew as a resumed crawl would. Takes settings as KEY=VALUE. */
    void start(int maxOrigins, String... settings) {
        Configuration configuration =
                new Configuration(Map.of()).set("politeness.robots=false").set("politeness.delay=0s");
        Stream.of(settings).forEach(configuration::set);
        log = new CommitLog(store, 8 << 20);
        frontier = new Frontier(
                configuration.settings(),
                new Frontier.Tuning(maxOrigins, 1 << 20, Duration.ofSeconds(1), host -> false),
                store,
                log,
                () -> now);
    }

    void enqueue(String... urls) {
        for (String url : urls) {
            log.append(commit ->
                    commit.enqueue(QueuedUrl.of(WebUrl.parse("http://" + url), QueuedUrl.Kind.PAGE, 0, null), 0));
        }
    }

    void commit() {
        Commit commit = log.seal(cut -> {});
        if (commit != null) {
            store.write(commit);
            log.written();
        }
        frontier.committed(commit);
    }

    void pass(long millis) {
        now += millis * 1_000_000;
    }

    void finish(Lease lease) {
        frontier.sending(lease);
        lease.asked(true, true);
        log.append(commit -> commit.finish(lease.entry(), List.of()));
        frontier.done(lease, 1);
    }

    /** Serves every lease until the end, and returns each URL after its time in milliseconds. */
    List<String> drain() {
        List<String> served = new ArrayList<>();
        for (int step = 0; step < 10_000; step++) {
            commit();
            Lease lease = frontier.poll();
            if (lease != null) {
                served.add(
                        (now - START) / 1_000_000 + " " + lease.url().toString().substring("http://".length()));
                finish(lease);
            } else if (frontier.isFinished()) {
                return served;
            } else {
                pass(50);
            }
        }
        throw new AssertionError("it does not end: " + served);
    }
}
