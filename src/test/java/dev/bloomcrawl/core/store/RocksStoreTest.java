package dev.bloomcrawl.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RocksStoreTest {
    private RocksStore store;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        RocksLibrary.load(directory);
        store = new RocksStore(directory, RocksStore.Access.CREATE);
    }

    @AfterEach
    void close() {
        store.close();
    }

    /** The crash tests take this for granted, as they cannot cut the power inside RocksDB. */
    @Test
    void eachCommitIsOneSyncedWrite() {
        for (int i = 0; i < 3; i++) {
            write(commit -> commit.enqueue(entry("http://a.test/"), 0));
        }
        assertThat(store.property("rocksdb.dbstats")).contains("Cumulative WAL: 3 writes, 3 syncs");
    }

    @Test
    void queuesOfSimilarOriginsStayApartAndComeLevelByLevel() {
        write(commit -> {
            commit.enqueue(entry("http://a.test/deep"), 2);
            commit.enqueue(entry("http://a.test:81/other"), 0);
            commit.enqueue(entry("http://a.test.x/other"), 0);
            commit.enqueue(entry("http://a.test/shallow"), 1);
        });
        List<String> paths = new ArrayList<>();
        assertThat(store.readQueue(
                        "http://a.test", 0, entry -> paths.add(entry.url().path())))
                .isTrue();
        assertThat(paths).containsExactly("/shallow", "/deep");
        assertThat(store.queuedOriginsAfter("", 2)).containsExactly("http://a.test", "http://a.test.x");
        assertThat(store.queuedOriginsAfter("http://a.test.x", 2)).containsExactly("http://a.test:81");
    }

    @Test
    void admissionsAreReplayedFromTheCheckpointOn() {
        List<Fingerprint> all = List.of(new Fingerprint(-1, -1), new Fingerprint(0, 1), new Fingerprint(5, 5));
        all.forEach(fingerprint -> write(commit -> commit.admit(fingerprint)));
        write(commit -> commit.checkpointed(1, 1));
        List<Fingerprint> replayed = new ArrayList<>();
        store.forEachAdmittedAfter(0, replayed::add);
        assertThat(replayed).isEqualTo(all.subList(1, 3));
        List<Fingerprint> kept = new ArrayList<>();
        store.forEachAdmitted(kept::add);
        assertThat(kept).containsExactlyInAnyOrderElementsOf(all);
    }

    @Test
    void aClosedStoreRefusesCallsInsteadOfCrashing() {
        store.close();
        assertThatThrownBy(store::totals).isInstanceOf(StoreException.class);
    }

    private void write(Consumer<Commit> change) {
        Commit commit = new Commit(store.totals());
        change.accept(commit);
        store.write(commit);
    }

    private static QueuedUrl entry(String url) {
        return QueuedUrl.of(WebUrl.parse(url), Kind.PAGE, 0, null);
    }
}
