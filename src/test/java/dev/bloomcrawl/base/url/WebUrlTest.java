package dev.bloomcrawl.base.url;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebUrlTest {
    private static final WebUrl BASE = WebUrl.parse("http://shop.test/a/b?c");

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            ``                            => http://shop.test/a/b?c
            `#top`                        => http://shop.test/a/b?c
            ?p=2                          => http://shop.test/a/b?p=2
            ../../../x/./y/..             => http://shop.test/x/
            %2E%2e/z                      => http://shop.test/z
            `\u0001 x y \u001f`           => http://shop.test/a/x%20y
            `ht\ttps://s\thop.test/\tq`   => https://shop.test/q
            `x #y`                        => http://shop.test/a/x%20
            http:cart                     => http://shop.test/a/cart
            http:mailto:x                 => http://shop.test/a/mailto:x
            HTTPS:Other.TEST              => https://other.test/
            \\\\other.test\\x             => http://other.test/x
            //ann:pw@other.test:080?x@y   => http://other.test/?x@y
            //other.test:443              => http://other.test:443/
            /s?a=b|c{}^%zz%7e             => http://shop.test/s?a=b|c{}^%zz%7e
            /é?é'                         => http://shop.test/%C3%A9?%C3%A9%27
            //Bücher.test./               => http://xn--bcher-kva.test./
            //straße.test                 => http://xn--strae-oqa.test/
            //%73hop.test                 => http://shop.test/
            //0x7F.1                      => http://127.0.0.1/
            //2130706434                  => http://127.0.0.2/
            //0177.0.0.03.                => http://127.0.0.3/
            //１２７。０。０。４            => http://127.0.0.4/
            //[0:0::0A]:81                => http://[::a]:81/
            //[::ffff:7f00:5]             => http://127.0.0.5/
            //7up.test                    => http://7up.test/
            """)
    void linksResolveAsInABrowser(String reference, String expected) {
        assertThat(BASE.resolve(reference)).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mailto:a@b.test",
                "java\nscript:go()",
                "ftp://b.test/",
                "//",
                "https://",
                "//a b/",
                "//a<b/",
                "//a%2Fb/",
                "//a..b/",
                "//b.test:65536",
                "//b.test:0",
                "//b.test:8o",
                "//9.8.7.6.5",
                "//300.1.1.1",
                "//b.9",
                "//1.08",
                "//[::g]",
                "//[::1",
                "//[::1]x"
            })
    void whatNoBrowserWouldRequestIsNull(String reference) {
        assertThat(BASE.resolve(reference)).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "windows-1252, /é?é, /%C3%A9?%E9",
        "windows-1252, ?q=%C3%A9&r=Ж, /a/b?q=%C3%A9&r=%26%231046%3B",
        "windows-31j, ?表, /a/b?%95\\",
        "GB18030, ?水, /a/b?%CB%AE"
    })
    void theQueryIsInThePagesCharset(String charset, String reference, String expected) {
        assertThat(BASE.resolve(reference, Charset.forName(charset))).hasToString("http://shop.test" + expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://shop.test/", "https://shop.test:81/a/b/c?d/e", "http://10.0.0.1//a//"})
    void theShortCutGivesTheSameAnswerOrNone(String baseText) {
        WebUrl base = WebUrl.parse(baseText);
        List<String> hosts = List.of(
                "a", "b-", "0", "1", "09", "255", "256", "0x1", "A", ".", ".", "1.2.", ":", ":443", ":80", "8", "@",
                "?");
        Random random = new Random(baseText.length());
        int taken = 0;
        for (int i = 0; i < 100_000; i++) {
            String authority = random.ints(1 + random.nextInt(5), 0, hosts.size())
                    .mapToObj(hosts::get)
                    .collect(Collectors.joining());
            String reference = List.of("", "", "http://" + authority + "/", "https://" + authority)
                            .get(i % 4)
                    + CanonicalizerTest.soup(random);
            WebUrl quick = PlainResolver.resolve(base, reference);
            if (quick != null) {
                WebUrl full = WhatwgResolver.resolve(base, reference, StandardCharsets.UTF_8);
                assertThat(quick).as(reference).isEqualTo(full);
                assertThat(quick.origin()).isEqualTo(full.origin());
                taken++;
            }
        }
        assertThat(taken).isGreaterThan(10_000);
    }

    @Test
    void partsAreFoundWhateverTheHost() {
        WebUrl url = WebUrl.restore("https://[::1]:8443/p/q?r/s");
        assertThat(url.origin()).isEqualTo("https://[::1]:8443");
        assertThat(url.host()).isEqualTo("[::1]");
        assertThat(url.path()).isEqualTo("/p/q");
        assertThat(WebUrl.restore("http://a/").host()).isEqualTo("a");
        assertThat(WebUrl.restore("http://web2./").host()).isEqualTo("web2");
    }
}
