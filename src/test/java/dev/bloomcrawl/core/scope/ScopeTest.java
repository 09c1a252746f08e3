package dev.bloomcrawl.core.scope;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.config.Settings.ScopeMode;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScopeTest {
    @ParameterizedTest
    @CsvSource({
        "HOST, https://a.test/x, http://www.a.test:8080/y, ",
        "HOST, https://www.a.test/, https://a.test./, ",
        "HOST, https://a.test/, https://blog.a.test/, SCOPE",
        "HOST, https://a.test/, https://nota.test/, SCOPE",
        "DOMAIN, https://www.a.co.uk/, https://x.y.a.co.uk/, ",
        "DOMAIN, https://a.co.uk/, https://b.co.uk/, SCOPE",
        "DOMAIN, https://ann.github.io/, https://bob.github.io/, SCOPE",
        "DOMAIN, http://127.0.0.1/, http://127.1.0.1/, SCOPE",
        "PREFIX, https://a.test/docs/index.html, http://www.a.test/docs/x/y, ",
        "PREFIX, https://a.test/docs, https://a.test/docs/, ",
        "PREFIX, https://a.test/docs/, https://a.test/docs?q, ",
        "PREFIX, https://a.test/~ann/, https://a.test/%7Eann/x, ",
        "PREFIX, https://a.test/docs, https://a.test/docs2/, SCOPE",
        "PREFIX, https://a.test/docs/3.12, https://a.test/docs/3.11/, SCOPE",
        "ANY, https://a.test/, https://b.test/, ",
        "ANY, https://a.test/, https://a.test/a/a/a/b, ",
        "ANY, https://a.test/, https://a.test/?/a/a/a/a/a, ",
        "ANY, https://a.test/, https://a.test/a/a/a/a, TRAP",
        "ANY, https://a.test/, https://a.test/x/a/b/a/b/a/b/a/b/y, TRAP",
        "ANY, https://a.test/, https://a.test/a/b/a/b/a/b/a/c, "
    })
    void modesAndTraps(ScopeMode mode, String seed, String link, SkipReason expected) {
        assertThat(scope(mode, seed, List.of(), List.of(), true).refusalOfLink(WebUrl.parse(link)))
                .isEqualTo(expected);
    }

    @Test
    void excludeBeatsIncludeAndOnlyLinksMustBeIncluded() {
        Scope scope = scope(
                ScopeMode.HOST,
                "http://a.test/",
                List.of(Pattern.compile("/docs/")),
                List.of(Pattern.compile("\\.pdf$")),
                true);
        assertThat(scope.refusalOfLink(WebUrl.parse("http://a.test/docs/a"))).isNull();
        assertThat(scope.refusalOfLink(WebUrl.parse("http://a.test/docs/a.pdf")))
                .isEqualTo(SkipReason.EXCLUDED);
        assertThat(scope.refusalOfLink(WebUrl.parse("http://a.test/"))).isEqualTo(SkipReason.NOT_INCLUDED);
        assertThat(scope.refusalOfStart(WebUrl.parse("http://a.test/"))).isNull();
    }

    @ParameterizedTest
    @CsvSource({"true, 4096, ", "true, 4097, TOO_LONG", "false, 65536, ", "false, 65537, TOO_LONG"})
    void lengthIsLimited(boolean traps, int length, SkipReason expected) {
        WebUrl url = WebUrl.parse("http://a.test/" + "x".repeat(length - 14));
        assertThat(scope(ScopeMode.HOST, "http://a.test/", List.of(), List.of(), traps)
                        .refusalOfLink(url))
                .isEqualTo(expected);
    }

    private static Scope scope(
            ScopeMode mode, String seed, List<Pattern> include, List<Pattern> exclude, boolean traps) {
        Set<String> roots = new HashSet<>();
        Scope scope = new Scope(
                new Settings.Scope(
                        mode, include, exclude, false, false, false, List.of(), traps, false, true, List.of(),
                        List.of()),
                roots::contains);
        roots.addAll(scope.rootsOf(WebUrl.parse(seed)));
        return scope;
    }
}
