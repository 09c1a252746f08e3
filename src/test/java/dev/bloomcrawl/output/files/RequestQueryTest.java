package dev.bloomcrawl.output.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.netpreserve.jwarc.HttpRequest;
import org.netpreserve.jwarc.MediaType;
import org.netpreserve.jwarc.cdx.CdxRequestEncoder;

class RequestQueryTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/json                  | {"a": "é b", "n": {"a": 2, "list": [true, null, 1.5]}}
            text/plain;charset=UTF-8          | {"a": false}
            text/plain                        | no JSON
            application/x-www-form-urlencoded | a=1&b=%C3%A9+x
            application/octet-stream          | bytes
            """)
    void aShortBodyIsWrittenAsJwarcWritesIt(String type, String body) throws IOException {
        assertThat("__wb_method=POST&" + RequestQuery.of(post(type, body)))
                .isEqualTo(CdxRequestEncoder.encode(post(type, body)));
    }

    @Test
    void theVariablesAfterALongQueryAreKept() throws IOException {
        String body = "{\"query\": \"" + "{ boat { name } } ".repeat(400) + "\", \"variables\": {\"id\": 7}}";
        assertThat(RequestQuery.of(post("application/json", body))).endsWith("&id=7");
    }

    private static HttpRequest post(String type, String body) {
        return new HttpRequest.Builder("POST", "/api")
                .body(MediaType.parse(type), body.getBytes(UTF_8))
                .build();
    }
}
