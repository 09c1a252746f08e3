package dev.bloomcrawl.core.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.RocksLibrary;
import dev.bloomcrawl.core.store.RocksStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SitemapOrphanTrackerTest {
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
    @ValueSource(ints = {0, 2, 100})
    void theFirstLinkIsKeptAcrossARestartWhateverTheRoomInMemory(int room) {
        SitemapOrphanTracker before = new SitemapOrphanTracker(log, store, room);
        IntStream.range(0, 5).forEach(n -> log.append(commit -> before.listed(commit, url(n))));
        link(before, "first", 0, 3, 9);
        link(before, "second", 0, 3);
        store.write(log.seal(cut -> {}));
        log.written();

        link(new SitemapOrphanTracker(log, store, room), "third", 0, 1, 3, 4, 9);

        assertThat(IntStream.of(0, 1, 2, 3, 4, 9).mapToObj(n -> log.metadata(Topic.LISTED.of(url(n).hex()))))
                .containsExactly("first", "third", "", "first", "third", null);
    }

    @Test
    void aLinkThatNoSitemapListsCostsNoLookUp() {
        SitemapOrphanTracker tracker = new SitemapOrphanTracker(log, store, 100);
        log.append(commit -> tracker.listed(commit, url(0)));
        assertThat(tracker.mayCare(url(0))).isTrue();
        assertThat(tracker.mayCare(url(1))).isFalse();
    }

    private static void link(SitemapOrphanTracker tracker, String page, int... targets) {
        IntStream.of(targets)
                .mapToObj(SitemapOrphanTrackerTest::url)
                .filter(tracker::mayCare)
                .forEach(url -> tracker.linked(url, page));
    }

    private static Fingerprint url(int number) {
        return Fingerprint.of("http://a.test/" + number);
    }
}
