package dev.bloomcrawl.pipeline.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.text.Timestamps;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageRecordTest {
    @ParameterizedTest
    @CsvSource({"1000, 1970-01-01T00:00:01.000Z", "1050, 1970-01-01T00:00:01.050Z"})
    void timesHaveOneWidth(long millis, String written) {
        byte[] line = PageCodec.toLine(PageRecord.NONE.with(Field.FETCHED_AT, Timestamps.of(millis)));
        assertThat(new String(line, UTF_8)).contains("\"fetched_at\":\"" + written + "\"");
    }
}
