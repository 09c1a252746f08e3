package dev.bloomcrawl.base.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            $1,201.50       | 1201.5
            1.201,50 €      | 1201.5
            1 201,50 kr     | 1201.5
            CHF 1'201.50    | 1201.5
            ₹1,23,456       | 123456
            $1,226          | 1226
            1.226 €         | 1226
            1,000,000 sold  | 1000000
            12,5            | 12.5
            0.125           | 0.125
            -$5             | -5
            −3.5 °C         | -3.5
            R-12            | 12
            $.99            | 0.99
            １２００円       | 1200
            """)
    void aNumberIsReadAsItsCountryWritesIt(String text, String number) {
        assertThat(Numbers.in(text)).hasToString(number);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "Free", "1,226", "1.226", "$5 - $9", "4.5 of 5", "1.2k", "3 million", "1.2.3", "2027-01-01"})
    void nothingIsGuessed(String text) {
        assertThat(Numbers.in(text)).isNull();
    }
}
