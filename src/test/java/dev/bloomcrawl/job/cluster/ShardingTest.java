package dev.bloomcrawl.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShardingTest {
    @Test
    void seedsAreDealtInTurnAndTakeTheirWholeDomain() {
        Sharding sharding = new Sharding(3);
        Stream.of("www.a.co.uk", "b.co.uk", "shop.a.co.uk", "127.0.0.1", "d.org")
                .forEach(host -> sharding.addSeed(url(host)));
        assertThat(Stream.of("a.co.uk:8080", "x.y.a.co.uk.", "b.co.uk", "127.0.0.1", "www.d.org")
                        .map(host -> sharding.shardOf(url(host))))
                .containsExactly(0, 0, 1, 2, 0);
    }

    @Test
    void otherDomainsAreSpreadByTheHashThatTheFormatNames() {
        Sharding sharding = new Sharding(12);
        int[] domains = new int[12];
        for (int i = 0; i < 12_000; i++) {
            int shard = sharding.shardOf(url("www.site" + i + ".org"));
            assertThat(shard)
                    .isEqualTo(Math.floorMod(Fingerprint.of("site" + i + ".org").low(), 12));
            domains[shard]++;
        }
        assertThat(IntStream.of(domains)).allMatch(count -> count > 850 && count < 1150);
    }

    private static WebUrl url(String host) {
        return WebUrl.parse("http://" + host + "/");
    }
}
