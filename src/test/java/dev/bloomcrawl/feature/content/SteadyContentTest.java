package dev.bloomcrawl.feature.content;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Prose;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a rich template, where the model chooses, every page keeps the same parts. */
class SteadyContentTest {
    private static final String MENU = IntStream.range(0, 45)
            .mapToObj(n -> "<li class=item" + n + "><a href=/" + n + ">Section " + n + "</a>")
            .collect(Collectors.joining("", "<header><ul>", "</ul></header>"));

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8})
    void aPostKeepsItsHeadingAndItsMiddleAndNotItsComments(int paragraphs) {
        String prose = IntStream.range(0, paragraphs)
                .mapToObj(n -> "<p>" + Prose.of(n, 70))
                .collect(Collectors.joining());
        String html = MENU + "<main><div class=head><h1>Tea no. 3</h1></div><div class=entry>" + prose
                + "<p class=stock>Three left<p>" + Prose.of("end", 70)
                + "</div><div class=comments><p><a href=/reader>A reader</a><p>" + Prose.of("comment", 70)
                + "</div></main>";

        assertThat(text(html))
                .startsWith("Tea no. 3")
                .contains("Three left")
                .endsWith(Prose.of("end", 70).strip());
    }

    @Test
    void commentsWithNoArticleBeforeThemAreThePage() {
        String replies = IntStream.range(0, 4)
                .mapToObj(n -> "<div class=comments><a href=/u>Member</a><p>" + Prose.of(n, 80) + "</div>")
                .collect(Collectors.joining());

        assertThat(text("<h1>Which rope?</h1>" + replies))
                .contains(Prose.of(3, 80).strip());
    }

    @Test
    void theButtonAfterAPriceIsContentAndOthersAreNot() {
        String page = "<main><h1>Kettle</h1><p>" + Prose.of(1, 60)
                + "<p>20 EUR <button type=button>Share</button><form><button disabled>Sold out</button></form></main>";

        assertThat(text(page)).endsWith("Sold out").doesNotContain("Share");
    }

    private static String text(String html) {
        return ExtractorTest.read(html, "output.text=true").text();
    }
}
