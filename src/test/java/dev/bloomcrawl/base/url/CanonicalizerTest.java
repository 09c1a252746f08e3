package dev.bloomcrawl.base.url;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CanonicalizerTest {
    static final List<String> PIECES = List.of(
            "/",
            "/",
            "//",
            ".",
            "..",
            "./",
            "../",
            "a",
            "Z",
            "9",
            "%",
            "%2",
            "%2e",
            "%2F",
            "%7e",
            "%34",
            "%25",
            "?",
            "&",
            "=",
            ";",
            "#",
            ":",
            "@",
            "\\",
            " ",
            "\t",
            "|",
            "'",
            "é",
            "[",
            "+",
            "~",
            "utm_x=1",
            ";jsessionid=7",
            "http:",
            "https://",
            "http://b.test",
            ":80",
            "0x");

    private final Canonicalizer canonicalizer = new Canonicalizer(List.of("utm_*", "jsessionid"));

    @ParameterizedTest
    @CsvSource({
        "/%7ea%2fb?%41=%2f, /~a%2Fb?A=%2F",
        "/a?utm_source=x, /a",
        "/a?b=1&UTM_x&c=2, /a?b=1&c=2",
        "/a?not_utm_x=1&jsessionid2=1&q=utm_x, /a?not_utm_x=1&jsessionid2=1&q=utm_x",
        "/cart;JSESSIONID=1;v=2/x, /cart;v=2/x",
        "/a?x=b|c, /a?x=b%7Cc",
        "/100%, /100%25",
        "/a?, /a?"
    })
    void knownSpellings(String written, String canonical) {
        assertThat(canonical("http://a.test" + written)).isEqualTo("http://a.test" + canonical);
    }

    @Test
    void fingerprintsAreThoseOfTheFormat() {
        // The XXH3-128 of no bytes, from the algorithm's reference implementation.
        assertThat(Fingerprint.of("")).isEqualTo(new Fingerprint(0x99aa06d3014798d8L, 0x6001c324468d497fL));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void canonicalisingTwiceChangesNothing(long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < 20_000; i++) {
            String once = canonical("http://a.test/" + soup(random));
            assertThat(canonical(once)).isEqualTo(once);
        }
    }

    /** Each resource is drawn first, as data, and then spelled in several ways. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void equivalentSpellingsMeetAndDifferentResourcesNeverDo(long seed) {
        Random random = new Random(seed);
        Map<String, List<Object>> resources = new HashMap<>();
        for (int i = 0; i < 10_000; i++) {
            String scheme = random.nextBoolean() ? "http" : "https";
            String host = random.nextBoolean() ? "a.test" : "www.a.test";
            List<String> segments = words(random, 1);
            List<String> parameters = words(random, 0);
            List<Object> resource = List.of(scheme, host, segments, parameters);
            List<String> forms = Stream.generate(() -> canonical(spell(scheme, host, segments, parameters, random)))
                    .limit(3)
                    .distinct()
                    .toList();
            assertThat(forms).hasSize(1);
            assertThat(resources.computeIfAbsent(forms.get(0), form -> resource))
                    .isEqualTo(resource);
        }
    }

    static String soup(Random random) {
        return random.ints(random.nextInt(8), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private static List<String> words(Random random, int least) {
        List<String> words = List.of("", "a", "A", "a/a", "a&a", "a%2Fa", "~", "a a", "a+a", "a?", "b-1");
        return random.ints(least + random.nextInt(3), 0, words.size())
                .mapToObj(words::get)
                .toList();
    }

    private static String spell(
            String scheme, String host, List<String> segments, List<String> parameters, Random random) {
        String origin = scheme + "://" + host + (random.nextBoolean() ? "." : "");
        StringBuilder url = new StringBuilder(random.nextBoolean() ? origin : origin.toUpperCase(Locale.ROOT));
        url.append(random.nextBoolean() ? "" : scheme.equals("http") ? ":80" : ":443");
        segments.forEach(
                segment -> url.append(List.of("/", "/", "/./", "/x/../").get(random.nextInt(4)))
                        .append(escape(segment, random)));
        Stream<String> tracking = random.nextBoolean() ? Stream.of("utm_id=" + random.nextInt()) : Stream.empty();
        List<String> query = Stream.concat(tracking, parameters.stream().map(word -> escape(word, random)))
                .toList();
        return url + (query.isEmpty() ? "" : "?" + String.join("&", query)) + (random.nextBoolean() ? "#part" : "");
    }

    private static String escape(String word, Random random) {
        return word.chars()
                .mapToObj(c -> (Character.isLetterOrDigit(c) || c == '~' || c == '-') && random.nextBoolean()
                        ? Character.toString(c)
                        : String.format(random.nextBoolean() ? "%%%02x" : "%%%02X", c))
                .collect(Collectors.joining());
    }

    private String canonical(String url) {
        return canonicalizer.canonical(WebUrl.parse(url));
    }
}
