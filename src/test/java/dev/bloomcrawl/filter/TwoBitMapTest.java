package dev.bloomcrawl.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.filter.TwoBitMap.Seen;
import dev.bloomcrawl.testing.Race;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TwoBitMapTest {
    @Test
    void tellsNeverOnceAndMoreForEveryUnsignedInteger() {
        TwoBitMap map = new TwoBitMap(1L << 32);
        long[] numbers = {0, 31, 32, (1L << 31) - 1, 1L << 31, (1L << 31) + 1, (1L << 32) - 1};
        for (long number : numbers) {
            assertThat(map.get(number)).isEqualTo(Seen.NEVER);
            assertThat(map.add(number)).isEqualTo(Seen.NEVER);
            assertThat(map.get(number)).isEqualTo(Seen.ONCE);
            assertThat(map.add(number)).isEqualTo(Seen.ONCE);
            assertThat(map.add(number)).isEqualTo(Seen.MORE_THAN_ONCE);
            assertThat(map.get(number)).isEqualTo(Seen.MORE_THAN_ONCE);
        }
        assertThat(LongStream.iterate(map.nextAdded(0), n -> n >= 0, n -> map.nextAdded(n + 1))
                        .toArray())
                .isEqualTo(numbers);
        for (long outside : new long[] {-1, 1L << 32, Long.MIN_VALUE}) {
            assertThatThrownBy(() -> map.add(outside)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void racingAddsHaveOneFirstAndOneSecond() {
        for (Seen answer : List.of(Seen.NEVER, Seen.ONCE)) {
            TwoBitMap map = new TwoBitMap(200_000);
            assertThat(Race.sum(
                            4,
                            () -> LongStream.range(0, 200_000)
                                    .filter(n -> map.add(n) == answer)
                                    .count()))
                    .isEqualTo(200_000);
        }
    }
}
