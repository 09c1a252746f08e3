package dev.bloomcrawl.filter;

import static dev.bloomcrawl.filter.BloomFilterTest.url;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class FilterFileTest {
    /** Planned for 100 keys at 1e-6 in 4 stripes, and grown to hold URLs 0 to 499. */
    private static final Path STORED = Path.of("src/test/resources/formats/filter-1.bloom");

    @Test
    void theStoredFileOfVersionOneOpensWholeAndGrowsOn() throws IOException {
        FilterFile file = read(Files.readAllBytes(STORED));
        assertThat(file.label()).isEqualTo("fixture é");
        assertThat(file.filter().keys()).isEqualTo(500);
        assertThat(file.filter().plannedKeys()).isEqualTo(100);
        assertThat(file.filter().plannedRate()).isEqualTo(1e-6);
        assertThat(bytesOf(file)).isEqualTo(Files.readAllBytes(STORED));
        assertThat(IntStream.range(0, 3000)
                        .filter(i -> !file.filter().add(url(i)))
                        .boxed())
                .isEqualTo(IntStream.range(0, 500).boxed().toList());
    }

    @Test
    void everyChangedByteAndEveryWrongLengthIsNoticed() throws IOException {
        byte[] whole = Files.readAllBytes(STORED);
        for (int i = 0; i < whole.length; i++) {
            byte[] changed = whole.clone();
            changed[i] ^= (byte) (1 << (i % 8));
            assertThat(refusal(changed).isNewerVersion()).isFalse();
            assertThat(refusal(Arrays.copyOf(whole, i)).isNewerVersion()).isFalse();
        }
        assertThat(refusal(Arrays.copyOf(whole, whole.length + 1))).hasMessageContaining("follow its end");
    }

    @Test
    void aNewerVersionIsRefusedAsSuch() throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(STORED)).putInt(8, 2);
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, 12);
        FilterFormatException refusal =
                refusal(bytes.putInt(12, (int) crc.getValue()).array());
        assertThat(refusal.isNewerVersion()).isTrue();
        assertThat(refusal).hasMessageContaining("version 2").hasMessageContaining("newer bloomcrawl");
    }

    @Test
    void aFileWrittenDuringAddsHoldsAllThatCameBefore() throws IOException {
        BloomFilter filter = BloomFilter.create(1000, 0.001);
        AtomicInteger added = new AtomicInteger();
        CompletableFuture<Void> adding =
                CompletableFuture.runAsync(() -> IntStream.range(0, 500_000).forEach(i -> {
                    filter.add(url(i));
                    added.incrementAndGet();
                }));
        do {
            int before = added.get();
            Filter copy = read(bytesOf(new FilterFile(filter, ""))).filter();
            assertThat(IntStream.range(0, before).filter(i -> !copy.mightContain(url(i))))
                    .isEmpty();
        } while (!adding.isDone());
        adding.join();
    }

    private static FilterFormatException refusal(byte[] bytes) {
        return catchThrowableOfType(FilterFormatException.class, () -> read(bytes));
    }

    private static FilterFile read(byte[] bytes) throws IOException {
        return FilterFile.readFrom(new ByteArrayInputStream(bytes));
    }

    private static byte[] bytesOf(FilterFile file) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        file.writeTo(bytes);
        return bytes.toByteArray();
    }
}
