package dev.bloomcrawl.base.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.testing.Warnings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SeedsTest {
    private static final List<String> BOTH = List.of("https://a.test/x", "https://b.test/");

    private final Warnings warnings = new Warnings();

    @AfterEach
    void close() {
        warnings.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://a.test/x\nhttps://b.test/",
                "\ufeffhttps://a.test/x\r\nhttps://b.test/\r\n\u001a",
                "https://a.test/x\rhttps://b.test/\r",
                "\n# mine\n  https://a.test/x   # the shop\n\t\n\u00a0https://b.test/\u200b\n",
                "\"https://a.test/x\"\n'https://b.test/'\n",
                "\u201chttps://a.test/x\u201d\n<https://b.test/>\n",
                "URL\nhttps://a.test/x\nhttps://b.test/\n",
                "Sites to audit, March\n\nAddress\nhttps://a.test/x\nb.test\n",
                "a.test/x\nB.TEST\n",
                "HTTPS://A.Test/x#top\n//b.test\n",
                "- https://a.test/x\n2. b.test\n",
                "url,title\nhttps://a.test/x,\"Shop, main\"\nb.test,Blog\n,\n",
                "sep=;\nId;Address\n1;https://a.test/x\n2,5;https://b.test/\n",
                "Shop\thttps://a.test/x\t1.5\nBlog\thttps://b.test/\t\n",
                "https://a.test/x,,\nhttps://b.test/;\n",
                "\"https://a.test/x\",\"Shop\"\nb.test,Blog\n",
                "name,url\n\"Shop\nsee \"\"c.test\"\"\nd.test\n\",https://a.test/x\n5\" nails,b.test\n",
                "url\tnote\nhttps://a.test/x\t\"one\r\ntwo\"\nb.test\t\n",
                "name,url\nShop\tmain,https://a.test/x\nBlog #2,b.test # old\n",
                "1,https://a.test/x\n2,https://b.test/\n"
            })
    void everyWayOfSavingAListGivesTheSameSeeds(String list) throws IOException {
        assertThat(read(list.getBytes(UTF_8))).isEqualTo(BOTH);
        assertThat(warnings.all()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void unicodeTextFromWindowsIsRead(String charset) throws IOException {
        assertThat(read("\ufeffa.test/x\r\nb.test\r\n".getBytes(Charset.forName(charset))))
                .isEqualTo(BOTH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Bücher.test/Straße                     | https://xn--bcher-kva.test/Stra%C3%9Fe
            localhost:8080                         | http://localhost:8080/
            app.localhost                          | http://app.localhost/
            [::1]:3000                             | http://[::1]:3000/
            localhost:443                          | https://localhost/
            a.test:80                              | http://a.test/
            localhost.a.test:8080                  | https://localhost.a.test:8080/
            127.0.0.1:8000/a                       | http://127.0.0.1:8000/a
            http://a.test/map/1,2;x?ids=3,4        | http://a.test/map/1,2;x?ids=3,4
            http://a.test/go?to=http://b.test/     | http://a.test/go?to=http://b.test/
            http://a.test/2020/http://b.test/      | http://a.test/2020/http://b.test/
            http://a.test/@ann                     | http://a.test/@ann
            "http://a.test/my page"                | http://a.test/my%20page
            """)
    void aUrlKeepsWhatBelongsToIt(String line, String seed) throws IOException {
        assertThat(read(line.getBytes(UTF_8))).containsExactly(seed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ftp://a.test/                  | not an http(s) URL
            http//a.test                   | not an http(s) URL
            total                          | not an http(s) URL
            1.5                            | not an http(s) URL
            http://                        | not an http(s) URL
            http://a.test/ home page       | a space
            http://a.test/ http://b.test/  | more than one URL
            http://a.test/,http://b.test/  | more than one URL
            http://ann:hunter2@a.test/     | password
            http://a.test/café             | save the file as UTF-8
            """)
    void aBadLineIsReportedByNumberAndTheRestGoOn(String line, String cause) throws IOException {
        assertThat(read(("a.test/x\r\n\r\n" + line + "\r\nb.test").getBytes(ISO_8859_1)))
                .isEqualTo(BOTH);
        assertThat(warnings.all())
                .singleElement()
                .asString()
                .contains("standard input:3:", cause)
                .doesNotContain("hunter2");
    }

    @Test
    void anEndlessLineIsSkipped() throws IOException {
        assertThat(read(("a.test/x\nhttp://c.test/" + "x".repeat(1_000_000) + "\nb.test").getBytes(UTF_8)))
                .isEqualTo(BOTH);
        assertThat(warnings.text()).contains(":2:", "characters long");
    }

    @Test
    void aListWithoutASeedAndAFileThatIsNoTextAreErrors() {
        assertThatThrownBy(() -> read("URL\n# none\n".getBytes(UTF_8))).hasMessageContaining("no valid seed");
        assertThatThrownBy(() -> read(new byte[] {'P', 'K', 3, 4, 0, 0})).hasMessageContaining("not plain text");
    }

    @Test
    void aQuoteThatIsNeverClosedSwallowsNoRowUnsaid() {
        assertThatThrownBy(() -> read("name,url\n\"Shop,a.test\nBlog,b.test\n".getBytes(UTF_8)))
                .hasMessageContaining(":2: a cell's quote");
    }

    private static List<String> read(byte[] list) throws IOException {
        List<String> urls = new ArrayList<>();
        try (Seeds seeds = Seeds.open(new Configuration(Map.of()).settings(), new ByteArrayInputStream(list))) {
            seeds.requireOne();
            for (WebUrl seed; (seed = seeds.next()) != null; ) {
                urls.add(seed.toString());
            }
        }
        return urls;
    }
}
