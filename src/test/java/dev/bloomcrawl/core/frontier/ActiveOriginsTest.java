package dev.bloomcrawl.core.frontier;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ActiveOriginsTest extends FrontierTestBase {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void everyUrlIsServedOnceHoweverFewOriginsFit(int maxOrigins) {
        start(maxOrigins);
        List<String> urls =
                IntStream.range(0, 200).mapToObj(i -> "h" + i % 9 + "/" + i).toList();
        enqueue(urls.toArray(String[]::new));
        assertThat(drain().stream().map(served -> served.split(" ", 2)[1])).containsExactlyInAnyOrderElementsOf(urls);
    }

    @Test
    void anOriginWithALongQueueMakesRoomForTheOthers() {
        start(1);
        IntStream.range(0, 100).forEach(i -> enqueue("a/" + i));
        enqueue("b/1", "c/1");
        assertThat(drain().subList(0, 10))
                .anyMatch(served -> served.endsWith("b/1"))
                .anyMatch(served -> served.endsWith("c/1"));
    }

    @Test
    void everyOriginGetsAPageBeforeTheLimitIsSpentHoweverRareTheCommits() {
        start(16, "limits.max_pages=100");
        IntStream.range(0, 60 * 20).forEach(i -> enqueue("h" + i % 60 + "/" + i));
        List<String> hosts = new ArrayList<>();
        for (int commits = 0; commits < 100; commits++) {
            commit();
            for (Lease lease; (lease = frontier.poll()) != null; finish(lease)) {
                hosts.add(lease.url().host());
            }
        }
        assertThat(hosts).hasSize(100);
        assertThat(hosts.stream().distinct()).hasSize(60);
    }

    @Test
    void aHostsDelayHoldsWhileItIsOutOfMemory() {
        start(1, "politeness.delay=10s");
        enqueue("a/1", "a/2", "b/1");
        List<Long> timesOfA = drain().stream()
                .filter(served -> served.contains("a/"))
                .map(served -> Long.parseLong(served.split(" ", 2)[0]))
                .toList();
        assertThat(timesOfA).containsExactly(0L, 10_000L);
    }

    @Test
    void aParkedOriginIsNotLoadedAgain() {
        start(1);
        enqueue("a/1", "a/2", "b/1");
        commit();
        frontier.park(frontier.poll(), "for the test");
        assertThat(drain()).singleElement().asString().endsWith("b/1");
    }
}
