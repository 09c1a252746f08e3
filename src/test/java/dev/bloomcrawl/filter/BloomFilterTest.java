package dev.bloomcrawl.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomcrawl.testing.Race;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomFilterTest {
    static String url(int number) {
        return "https://example.org/articles/" + number;
    }

    @ParameterizedTest
    @CsvSource({"0.3, 1", "0.01, 64", "0.001, 64", "0.00005, 8"})
    void atItsPlannedSizeTheRateIsCloseToTheOneAskedFor(double rate, int stripes) {
        BloomFilter filter = BloomFilter.create(1_000_000, rate, stripes);
        IntStream.range(0, 1_000_000).forEach(i -> filter.add(url(i)));
        assertThat(filter.bytes()).as("it has not grown").isEqualTo(BloomFilter.bytesNeeded(1_000_000, rate, stripes));
        double measured = measuredRate(filter, (int) (1000 / rate));
        assertThat(measured).isBetween(rate * 0.6, rate);
        assertThat(filter.presentRate()).isCloseTo(measured, withinPercentage(10));
    }

    @ParameterizedTest
    @CsvSource({"5000, 0.01, 64", "2000, 0.001, 1", "100, 0.001, 64", "2000, 0.3, 1"})
    void atAHundredTimesItsPlannedSizeTheRateHoldsAndNoKeyIsLost(int planned, double rate, int stripes) {
        BloomFilter filter = BloomFilter.create(planned, rate, stripes);
        IntStream.range(0, 100 * planned).forEach(i -> filter.add(url(i)));
        assertThat(IntStream.range(0, 100 * planned).filter(i -> !filter.mightContain(url(i))))
                .isEmpty();
        assertThat(filter.presentRate()).isLessThan(rate);
        // Five thousand expected hits: the margin is four standard deviations of the sample.
        assertThat(measuredRate(filter, (int) (5000 / rate))).isLessThan(rate * 1.06);
    }

    @Test
    void racingAddsOfOneKeyHaveAtMostOneWinnerEvenWhileItGrows() {
        int keys = 300_000;
        BloomFilter filter = BloomFilter.create(1000, 1e-9, 4);
        AtomicIntegerArray wins = new AtomicIntegerArray(keys);
        long total = Race.sum(
                4,
                () -> IntStream.range(0, keys)
                        .filter(i -> filter.add(url(i)))
                        .map(wins::incrementAndGet)
                        .sum());
        assertThat(IntStream.range(0, keys).map(wins::get).distinct()).containsExactly(1);
        assertThat(filter.keys()).isEqualTo(total);
    }

    @Test
    void batchesAnswerAsSingleCallsDo() {
        BloomFilter single = BloomFilter.create(100, 0.05);
        BloomFilter batched = BloomFilter.create(100, 0.05);
        SplittableRandom random = new SplittableRandom(1);
        KeyBatch batch = new KeyBatch(64);
        for (int round = 0; round < 100; round++) {
            int[] numbers = random.ints(64, 0, 5000).toArray();
            batch.clear();
            IntStream.of(numbers).forEach(number -> batch.add(url(number)));
            batched.mightContain(batch);
            for (int i = 0; i < numbers.length; i++) {
                assertThat(batch.answer(i)).isEqualTo(single.mightContain(url(numbers[i])));
            }
            batched.add(batch);
            for (int i = 0; i < numbers.length; i++) {
                assertThat(batch.answer(i)).isEqualTo(single.add(url(numbers[i])));
            }
        }
    }

    @Test
    void theFillIsTheShareOfSetBits() {
        BloomFilter filter = BloomFilter.create(100_000, 0.001, 1);
        IntStream.range(0, 60_000).forEach(i -> filter.add(url(i)));
        AtomicBitmap bits = filter.stripes[0].layers()[0].bits;
        assertThat(filter.fill()).isCloseTo((double) bits.count() / bits.size(), withinPercentage(1));
    }

    @ParameterizedTest
    @CsvSource({"0, 0.1, 1", "1, 0, 1", "1, 0.6, 1", "1, NaN, 1", "1, 0.1, 3", "1, 0.1, 131072"})
    void impossiblePlansAreRefused(long keys, double rate, int stripes) {
        assertThatThrownBy(() -> BloomFilter.create(keys, rate, stripes)).isInstanceOf(IllegalArgumentException.class);
    }

    private static double measuredRate(BloomFilter filter, int samples) {
        SplittableRandom random = new SplittableRandom(7);
        int hits = 0;
        for (int i = 0; i < samples; i++) {
            hits += filter.mightContainHash(random.nextLong(), random.nextLong()) ? 1 : 0;
        }
        return (double) hits / samples;
    }
}
