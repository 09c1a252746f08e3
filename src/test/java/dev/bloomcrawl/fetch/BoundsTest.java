package dev.bloomcrawl.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.system.MemoryPlan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundsTest {
    @TempDir
    Path scratch;

    @Test
    void bodiesPastTheBudgetGoToDiskAndComeBackWhole() throws IOException {
        BodySpace space = new BodySpace(scratch, new MemoryPlan(21 << 20, 1));
        byte[] bytes = new byte[300_000];
        new Random(1).nextBytes(bytes);
        List<Body> bodies = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            bodies.add(new Body(space));
            bodies.get(i).fill(new ByteArrayInputStream(bytes), bytes.length, 1 << 20);
        }
        assertThat(scratch.toFile().list())
                .as("a twentieth of the heap holds three")
                .hasSize(7);
        for (Body body : bodies) {
            assertThat(body.load(1 << 20)).isEqualTo(ByteBuffer.wrap(bytes));
            body.close();
        }
        assertThat(scratch).isEmptyDirectory();
        assertThat(space.tryTake(1 << 20)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"100, 100, false", "101, 100, true", "3000000, 3000000, false", "3000001, 3000000, true"})
    void aBodyIsCutOnlyPastItsLimit(int length, int limit, boolean cut) throws IOException {
        try (Body body = new Body(new BodySpace(scratch, new MemoryPlan(1 << 30, 1)))) {
            body.fill(new ByteArrayInputStream(new byte[length]), -1, limit);
            assertThat(body.length()).isEqualTo(limit);
            assertThat(body.isCut()).isEqualTo(cut);
        }
    }

    @Test
    void aDomainKeepsItsNewestCookiesAndTheyOutliveTheCache() {
        Map<String, String> saved = new HashMap<>();
        Cookies cookies = new Cookies(List.of(), domain -> true, saved::get, saved::put, 1 << 20);
        HttpUrl url = HttpUrl.get("http://a.test/");
        for (int i = 0; i < 1000; i++) {
            cookies.remember(
                    "a.test",
                    url,
                    Headers.of("Set-Cookie", "c" + i + "=1", "Set-Cookie", "big=" + "x".repeat(5000)),
                    cookie -> true);
        }
        assertThat(new Cookies(List.of(), domain -> true, saved::get, saved::put, 1 << 20)
                        .header("a.test", url, false)
                        .split("; ", -1))
                .hasSize(180)
                .startsWith("c820=1")
                .endsWith("c999=1");
    }

    @Test
    void theCacheDropsWhatWasUsedLeastRecently() {
        LruCache<String> cache = new LruCache<>(10);
        cache.put("a", "A", 4);
        cache.put("b", "B", 4);
        assertThat(cache.get("a")).isEqualTo("A");
        assertThat(cache.put("c", "C", 4)).containsExactly("B");
        assertThat(cache.put("c", "C", 7)).containsExactly("A");
    }
}
