package dev.bloomcrawl.base.url;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintGuesserTest {
    private static final List<String> BASES = List.of(
            "http://a.test/",
            "http://a.test/a/b/c",
            "https://a.test:8/a/b/",
            "http://a.test/a/b?q=/x/",
            "http://a.test./a//b/%7e",
            "http://b.test/a;jsessionid=1/b");
    private static final List<String> PIECES = List.of(
            "a",
            "b",
            "a",
            "b",
            "/",
            "/",
            "/",
            "../",
            "../",
            "./",
            "..",
            ".",
            "//",
            "#",
            "#x",
            "?",
            "?q",
            ":",
            ";jsessionid=1",
            "%2e",
            "%7e",
            "~",
            " ",
            "\t",
            "\\",
            "http://a.test/",
            "http://a.test",
            "https://a.test:8/",
            "http:",
            "HTTP://a.test/",
            "sitemap 1 ",
            "a.test",
            "@",
            "'",
            "|",
            "%");

    /** Whatever is known, a guess may match only the URL that the reference leads to. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aGuessThatMatchesAKnownUrlIsTrue(long seed) {
        Random random = new Random(seed);
        Canonicalizer canonicalizer = new Canonicalizer(List.of("jsessionid"));
        Set<Fingerprint> known = new HashSet<>();
        Map<List<Object>, Fingerprint> guesses = new HashMap<>();
        for (int round = 0; round < 40_000; round++) {
            WebUrl base = WebUrl.parse(BASES.get(random.nextInt(BASES.size())));
            String reference = random.ints(random.nextInt(6), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            WebUrl link = base.resolve(reference);
            byte[] page = ("<" + reference + ">").getBytes(StandardCharsets.US_ASCII);
            guesses.put(List.of(base, reference), new FingerprintGuesser(base).guess(page, 1, page.length - 1));
            if (link != null) {
                known.add(canonicalizer.fingerprint(link));
                known.add(Fingerprint.of("sitemap 1 " + canonicalizer.canonical(link)));
            }
        }

        guesses.values().removeIf(guess -> !known.contains(guess));

        assertThat(guesses)
                .hasSizeGreaterThan(2000)
                .allSatisfy((link, guess) -> assertThat(guess)
                        .as(link::toString)
                        .isEqualTo(canonicalizer.fingerprint(((WebUrl) link.get(0)).resolve((String) link.get(1)))));
    }
}
