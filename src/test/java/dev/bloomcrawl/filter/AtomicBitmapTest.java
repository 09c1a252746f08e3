package dev.bloomcrawl.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.testing.Race;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AtomicBitmapTest {
    @Test
    void indexesPastTheRangeOfAnIntAreDistinct() {
        AtomicBitmap bits = new AtomicBitmap((1L << 32) + 70);
        long[] indexes = {0, 63, 64, (1L << 31) - 1, 1L << 31, (1L << 32) - 1, 1L << 32, (1L << 32) + 69};
        for (long index : indexes) {
            assertThat(bits.get(index)).isFalse();
            assertThat(bits.set(index)).isTrue();
            assertThat(bits.set(index)).isFalse();
        }
        assertThat(bits.count()).isEqualTo(indexes.length);
        assertThat(bits.clear(1L << 32)).isTrue();
        assertThat(bits.clear(1L << 32)).isFalse();
        assertThat(bits.get(0)).isTrue();
    }

    @Test
    void indexesOutsideItAreRefused() {
        AtomicBitmap bits = new AtomicBitmap(10);
        assertThatThrownBy(() -> bits.set(10)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> bits.get(-1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> new AtomicBitmap(-1)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void racingSetsOfOneBitHaveOneWinner() {
        AtomicBitmap bits = new AtomicBitmap(2_000_000);
        assertThat(Race.sum(
                        4,
                        () -> LongStream.range(0, bits.size()).filter(bits::set).count()))
                .isEqualTo(bits.size());
    }
}
