package dev.bloomcrawl.core.frontier;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class FrontierTest extends FrontierTestBase {
    @Test
    void aUrlIsHandedOutOnlyOnceItIsCommitted() {
        start(8);
        enqueue("a/1");
        assertThat(frontier.poll()).isNull();
        assertThat(frontier.isFinished()).isFalse();
        assertThat(drain()).containsExactly("0 a/1");
    }

    @Test
    void aHostsDelayIsSharedByItsPortsAndHoldsUpNoOtherHost() {
        start(8, "politeness.delay=1s");
        enqueue("a/1", "a:81/2", "b/1", "a/3");
        assertThat(drain()).containsExactly("0 a/1", "0 b/1", "1000 a:81/2", "2000 a/3");
    }

    @Test
    void aHostHasOnlySoManyRequestsInFlight() {
        start(8, "politeness.per_host=2");
        enqueue("a/1", "a/2", "a/3");
        commit();
        Lease first = frontier.poll();
        assertThat(frontier.poll()).isNotNull();
        assertThat(frontier.poll()).isNull();
        finish(first);
        assertThat(frontier.poll().url().path()).isEqualTo("/3");
    }

    @Test
    void robotsTxtComesFirstAndItsCrawlDelayHolds() {
        start(8, "politeness.robots=true");
        enqueue("a/1", "a/2");
        commit();
        Lease robots = frontier.poll();
        assertThat(robots.purpose()).isEqualTo(Lease.Purpose.ROBOTS);
        assertThat(frontier.poll()).isNull();
        frontier.robotsLearned(robots, Duration.ofSeconds(2));
        assertThat(drain()).containsExactly("2000 a/1", "4000 a/2");
    }

    @Test
    void aUrlThatWasInFlightIsHandedOutAgainAfterARestart() {
        start(8);
        enqueue("a/1", "a/2");
        commit();
        finish(frontier.poll());
        assertThat(frontier.poll()).isNotNull();
        commit();
        start(8);
        assertThat(drain()).containsExactly("0 a/2");
    }

    @Test
    void thePageLimitIsExactAndAParkedOriginGivesBackWhatItReserved() {
        start(8, "limits.max_pages=2");
        enqueue("a/1", "b/1", "b/2", "b/3");
        commit();
        frontier.park(frontier.poll(), "for the test");
        assertThat(drain()).containsExactly("0 b/1", "0 b/2");
    }

    @Test
    void aHostWaitsForASlotAtItsAddressAndIsWokenByTheRelease() {
        start(8, "politeness.per_host=1", "politeness.per_address=1");
        enqueue("a/1", "b/1");
        commit();
        Lease first = frontier.poll();
        assertThat(frontier.enterServer(first, "203.0.113.7")).isTrue();
        Lease second = frontier.poll();
        assertThat(frontier.enterServer(second, "203.0.113.7")).isFalse();
        frontier.giveBack(second, false);
        assertThat(frontier.poll()).isNull();
        finish(first);
        assertThat(frontier.poll().url().host()).isEqualTo("b");
    }
}
