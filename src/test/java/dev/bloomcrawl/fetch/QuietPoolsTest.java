package dev.bloomcrawl.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Site;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;

/** Pins what {@link QuietPools} relies on in OkHttp's internals. */
class QuietPoolsTest {
    private static final String ADVICE =
            "OkHttp's pool has changed; mend QuietPools, or use an ordinary ConnectionPool and run scripts/bench crawl";

    @Test
    void itReusesAConnectionAndNeverClosesOneByItself() throws Exception {
        ConnectionPool quiet = QuietPools.create(1, Duration.ofSeconds(1));
        ConnectionPool ordinary = new ConnectionPool(1, 1, TimeUnit.SECONDS);
        try (Site site = new Site()) {
            for (ConnectionPool pool : List.of(quiet, quiet, ordinary)) {
                try (okhttp3.Response response = new OkHttpClient.Builder()
                        .connectionPool(pool)
                        .build()
                        .newCall(
                                new okhttp3.Request.Builder().url(site.url("/")).build())
                        .execute()) {
                    response.body().bytes();
                }
            }
            // The quiet pool's connection is the older, so a cleaner would have closed it by now too.
            Await.until(() -> ordinary.connectionCount() == 0);
            assertThat(quiet.idleConnectionCount()).as(ADVICE).isEqualTo(1);
            assertThat(site.connections()).as(ADVICE).isEqualTo(2);
            quiet.evictAll();
            assertThat(quiet.connectionCount()).as(ADVICE).isZero();
        }
    }
}
