package dev.bloomcrawl.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomcrawl.testing.Race;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountingBloomFilterTest {
    @Test
    void everyAddNeedsItsRemove() {
        CountingBloomFilter filter = CountingBloomFilter.create(1000, 0.001);
        assertThat(List.of(filter.add("a"), filter.add("a"), filter.remove("a"), filter.mightContain("a")))
                .containsExactly(true, false, true, true);
        assertThat(List.of(filter.remove("a"), filter.mightContain("a"), filter.remove("a")))
                .containsExactly(true, false, false);
        assertThat(filter.keys()).isZero();
        assertThat(filter.fill()).isZero();
    }

    @Test
    void aCounterSticksAtItsMaximumAndNeverSpillsOver() {
        CountingBloomFilter filter = CountingBloomFilter.create(1000, 0.001);
        filter.add("a");
        double fill = filter.fill();
        IntStream.range(0, 40).forEach(i -> filter.add("a"));
        IntStream.range(0, 100).forEach(i -> filter.remove("a"));
        assertThat(filter.mightContain("a")).isTrue();
        assertThat(filter.fill()).isEqualTo(fill);
    }

    @ParameterizedTest
    @CsvSource({"1, 2000, 0.01", "2, 20, 0.1", "3, 2000, 1e-9"})
    void removingOnlyAddedKeysCausesNoFalseNegative(long seed, int planned, double rate) {
        CountingBloomFilter filter = CountingBloomFilter.create(planned, rate);
        Random random = new Random(seed);
        int[] counts = new int[5000];
        for (int step = 0; step < 200_000; step++) {
            int key = random.nextInt(counts.length);
            if (counts[key] > 0 && random.nextInt(5) < 3) {
                assertThat(filter.remove("k" + key)).isTrue();
                counts[key]--;
            } else {
                filter.add("k" + key);
                counts[key]++;
            }
        }
        assertThat(IntStream.range(0, counts.length).filter(key -> counts[key] > 0))
                .allMatch(key -> filter.mightContain("k" + key));
        assertThat(filter.keys()).isEqualTo(IntStream.of(counts).sum());
    }

    @Test
    void itsRateHoldsAtItsSizeRisesPastItAndFallsAgain() {
        CountingBloomFilter filter = CountingBloomFilter.create(100_000, 0.01);
        IntStream.range(0, 100_000).forEach(i -> filter.add("k" + i));
        assertThat(measuredRate(filter)).isBetween(0.004, 0.01).isCloseTo(filter.presentRate(), withinPercentage(10));
        IntStream.range(100_000, 300_000).forEach(i -> filter.add("k" + i));
        assertThat(measuredRate(filter)).isGreaterThan(0.1).isCloseTo(filter.presentRate(), withinPercentage(10));
        IntStream.range(100_000, 300_000).forEach(i -> filter.remove("k" + i));
        assertThat(measuredRate(filter)).isLessThan(0.01);
    }

    @Test
    void racingThreadsLoseNoCount() {
        CountingBloomFilter filter = CountingBloomFilter.create(1_000_000, 1e-6);
        assertThat(Race.sum(
                        2,
                        () -> IntStream.range(0, 50_000)
                                .filter(i -> filter.add("k" + i))
                                .count()))
                .isEqualTo(50_000);
        assertThat(Race.sum(
                        4,
                        () -> IntStream.range(0, 50_000)
                                .filter(i -> filter.remove("k" + i))
                                .count()))
                .isEqualTo(100_000);
        assertThat(filter.fill()).isZero();
    }

    /** Planned for 100 keys at 1e-6; it holds k0 to k49, and k0 twice. */
    @Test
    void theStoredFileOfVersionOneOpensWithItsCounts() throws IOException {
        byte[] stored = Files.readAllBytes(Path.of("src/test/resources/formats/counting-1.bloom"));
        FilterFile file = FilterFile.readFrom(new ByteArrayInputStream(stored));
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        file.writeTo(written);
        assertThat(written.toByteArray()).isEqualTo(stored);
        CountingBloomFilter filter = (CountingBloomFilter) file.filter();
        assertThat(IntStream.range(0, 1000).filter(i -> filter.remove("k" + i)).toArray())
                .isEqualTo(IntStream.range(0, 50).toArray());
        assertThat(IntStream.range(0, 1000)
                        .filter(i -> filter.mightContain("k" + i))
                        .toArray())
                .containsExactly(0);
    }

    private static double measuredRate(Filter filter) {
        return IntStream.range(0, 300_000)
                        .filter(i -> filter.mightContain("other" + i))
                        .count()
                / 300_000.0;
    }
}
