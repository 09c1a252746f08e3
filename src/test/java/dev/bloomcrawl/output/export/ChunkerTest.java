package dev.bloomcrawl.output.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.text.PlainText;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkerTest {
    @Test
    void itCutsAtHeadingsAndNamesThePathAndTheNearestAnchor() {
        assertThat(Chunker.cut(
                        "# [A](http://a.test/) \\*\n\n## `B`\n\nb\n\n```\n# not one\n```\n\n### C\n\nc\n\n## D\n\nd",
                        List.of("", "b", "", "d"),
                        100))
                .containsExactly(
                        new Chunker.Piece(
                                List.of("A *", "B"),
                                "b",
                                "# [A](http://a.test/) \\*\n\n## `B`\n\nb\n\n```\n# not one\n```"),
                        new Chunker.Piece(List.of("A *", "B", "C"), "b", "### C\n\nc"),
                        new Chunker.Piece(List.of("A *", "D"), "d", "## D\n\nd"));
    }

    @Test
    void codeThatFitsStaysWholeAndLongerCodeAndTablesKeepTheirFrame() {
        String code = "```sh\n" + "ls\n\n".repeat(10) + "```";
        assertThat(markdownOf("w".repeat(30) + "\n\n" + code)).containsExactly("w".repeat(30), code);
        assertThat(markdownOf("```sh\n" + "ls -l\n".repeat(30) + "```"))
                .hasSizeGreaterThan(2)
                .allMatch(piece -> piece.matches("```sh\n(ls -l\n)+```"));
        assertThat(markdownOf("| a |\n| --- |\n" + "| row |\n".repeat(20)))
                .hasSizeGreaterThan(2)
                .allMatch(piece -> piece.startsWith("| a |\n| --- |\n| row |"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"One sentence. ", "word ", "潮水涨落。", "🌊"})
    void aLongParagraphLosesNothingAndNoPieceIsTooLong(String unit) {
        List<String> pieces = markdownOf(unit.repeat(100).strip());
        assertThat(pieces)
                .allMatch(piece ->
                        piece.length() <= 60 && PlainText.wellFormed(piece).equals(piece));
        assertThat(String.join("", pieces).replaceAll("\\s", ""))
                .isEqualTo(unit.repeat(100).replace(" ", ""));
    }

    private static List<String> markdownOf(String markdown) {
        return Chunker.cut(markdown, List.of(), 60).stream()
                .map(Chunker.Piece::markdown)
                .toList();
    }

    @Test
    void aQuoteStaysOneQuote() {
        String markdown = "# A\n\n> [!WARNING]\n>\n> b\n>\n> ```\n> c\n> ```\n\n> another";

        assertThat(Chunker.cut(markdown, List.of(), 500))
                .extracting(Chunker.Piece::markdown)
                .containsExactly(markdown);
    }
}
