package dev.bloomcrawl.base.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StampsTest {
    private static final Instant FIRST = Instant.parse("2027-01-31T23:36:40Z");
    private static final Instant SECOND = Instant.parse("2027-02-02T03:07:10Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Changes from 23:36, 31 January 2027 | Changes from 03:07, 2 February 2027 | true
        Monday, Feb 1, 2027 5:06 am | Tuesday, Feb 2, 2027 8:37 am | true
        As of 2027-01-31 15:37 | As of 2027-02-01 19:07 | true
        Opens 2027-01-31 23:36 | Opens 2027-02-02 04:07 | false
        Opens 2027-03-20 23:36 | Opens 2027-03-22 03:07 | false
        Departs at 23:36 | Departs at 03:07 | false
        2027-01-31 23:36: 5 seats | 2027-02-02 03:07: 4 seats | false
        """)
    void aLineIsAClockIfItNamesItsOwnRequestInOneZone(String first, String second, boolean isClock) {
        String timeless = Stamps.withoutMoment(first, FIRST);

        assertThat(timeless != null && timeless.equals(Stamps.withoutMoment(second, SECOND)))
                .isEqualTo(isClock);
    }
}
