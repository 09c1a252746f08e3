package dev.bloomcrawl.core.frontier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.config.Settings.DedupMode;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.RocksLibrary;
import dev.bloomcrawl.core.store.RocksStore;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.filter.SaturatedFilter;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Race;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeenSetTest {
    private static final Fingerprint URL = Fingerprint.of("http://a.test/");

    private RocksStore store;
    private CommitLog log;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        RocksLibrary.load(directory);
        store = new RocksStore(directory, RocksStore.Access.CREATE);
        log = new CommitLog(store, 8 << 20);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @ParameterizedTest
    @CsvSource({"EXACT, false", "EXACT, true", "BLOOM, false"})
    void racingAdmissionsHaveExactlyOneWinnerWhileCommitsGoOn(DedupMode mode, boolean saturated) {
        SeenSet seen = seenSet(saturated ? SaturatedFilter.create() : BloomFilter.create(100, 1e-9), mode);
        long winners = Race.sum(
                4,
                () -> IntStream.range(0, 20_000)
                        .filter(i -> {
                            if (i % 500 == 0) {
                                commit();
                            }
                            return seen.admit(Fingerprint.of("http://a.test/" + i), commit -> {});
                        })
                        .count());
        commit();
        assertThat(winners).isEqualTo(20_000);
        assertThat(store.totals().get(Count.ADMITTED)).isEqualTo(20_000);
    }

    @Test
    void aUrlIsKnownWhileOpenWhileSealedAndWhenStored() {
        assertThat(forgetful().admit(URL, commit -> {})).isTrue();
        assertThat(forgetful().confirm(URL)).isTrue();
        Commit cut = log.seal(commit -> {});
        assertThat(forgetful().confirm(URL)).isTrue();
        store.write(cut);
        log.written();
        assertThat(forgetful().confirm(URL)).isTrue();
        assertThat(forgetful().confirm(Fingerprint.of("other"))).isFalse();
    }

    @Test
    void nobodyCanLearnOfAUrlBeforeItIsInTheLog() {
        BloomFilter filter = BloomFilter.create(100, 0.001);
        seenSet(filter, DedupMode.BLOOM)
                .admit(URL, commit -> assertThat(filter.keys()).isZero());
        assertThat(filter.mightContain("http://a.test/")).isTrue();
    }

    @Test
    void bloomModeBelievesTheFilter() {
        assertThat(seenSet(SaturatedFilter.create(), DedupMode.BLOOM).admit(URL, commit -> {}))
                .isFalse();
    }

    @Test
    void workersWaitOnceTheBacklogIsFull() throws InterruptedException {
        QueuedUrl entry = QueuedUrl.of(WebUrl.parse("http://a.test/"), QueuedUrl.Kind.PAGE, 0, null);
        Thread worker = new Thread(() -> IntStream.range(0, 300)
                .forEach(i -> log.appendAndAwaitRoom(commit -> commit.finish(entry, List.of()))));
        worker.start();
        Await.until(() -> worker.getState() == Thread.State.WAITING);
        assertThat(log.totals().get(Count.DEQUEUED))
                .as("the backlog, and one in flight")
                .isEqualTo(256 + 1);
        commit();
        worker.join();
        assertThat(log.totals().get(Count.DEQUEUED)).isEqualTo(300);
    }

    /** Has nothing in its cache, and no help from its filter. */
    private SeenSet forgetful() {
        return seenSet(SaturatedFilter.create(), DedupMode.EXACT);
    }

    private SeenSet seenSet(BloomFilter filter, DedupMode mode) {
        return new SeenSet(
                filter, new Settings.Dedup(mode, 100, 0.001, 4, Settings.PageDedup.OFF), log, store, 1 << 20);
    }

    private synchronized void commit() {
        Commit commit = log.seal(cut -> {});
        if (commit != null) {
            store.write(commit);
            log.written();
        }
    }
}
