package dev.bloomcrawl.base.url;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadableUrlsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "http://a.test/%E5%A4%A9%E6%B0%97?q=%D1%8F | http://a.test/天気?q=я",
                "http://xn--bcher-kva.test/                | http://bücher.test/",
                "http://xn--pple-43d.test/                 | http://xn--pple-43d.test/",
                "http://a.test/a%2Fb%20%3C                 | http://a.test/a%2Fb%20%3C",
                "http://a.test/%E2%80%AEgpj.%C2%A0%FF      | http://a.test/%E2%80%AEgpj.%C2%A0%FF"
            })
    void onlyWhatIsVisibleAndCannotMisleadIsDecoded(String url, String shown) {
        assertThat(ReadableUrls.of(url)).isEqualTo(shown);
    }
}
