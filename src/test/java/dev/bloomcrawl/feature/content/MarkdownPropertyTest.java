package dev.bloomcrawl.feature.content;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random pages are written as Markdown, and rendered back by a real CommonMark parser. */
class MarkdownPropertyTest {
    private static final List<Extension> GITHUB = List.of(TablesExtension.create(), StrikethroughExtension.create());
    private static final List<String> WORDS = List.of(
            "tide",
            "a",
            "窑内",
            "注意：",
            "é",
            "1.",
            "2)",
            "-",
            "+",
            "#",
            "##",
            "=",
            "---",
            "*",
            "**",
            "_",
            "a_b",
            "~",
            "`",
            "```",
            "\\",
            "[x]",
            "(y)",
            "!",
            "&lt;b&gt;",
            "&gt;",
            "&amp;amp;",
            "&amp;",
            "|",
            ":",
            ".",
            "\"",
            "$",
            " ",
            " ",
            " ",
            " ");
    private static final List<String> SHOWN = List.of(
            "strong", "em", "del", "code", "a", "sup", "li", "li li", "ol", "blockquote", "pre", "td, th", "h2");

    private Random random;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void everyCharacterComesBackInTheSameMarkup(long seed) {
        random = new Random(seed);
        for (int page = 0; page < 1000; page++) {
            String html = some(3, () -> block(2));
            String markdown = ExtractorTest.read("<main>" + html, "output.markdown=true", "output.content=main")
                    .markdown();
            String back = HtmlRenderer.builder()
                    .extensions(GITHUB)
                    .build()
                    .render(Parser.builder().extensions(GITHUB).build().parse(markdown));
            assertThat(marked(back)).as("%s%nas%n%s", html, markdown).isEqualTo(marked(html));
        }
    }

    /** Returns each character that is not blank, with the kinds of markup that it is in. */
    private static List<String> marked(String html) {
        List<String> characters = new ArrayList<>();
        Jsoup.parse(html).nodeStream(TextNode.class).forEach(node -> {
            Element parent = node.parentElement();
            String kinds =
                    SHOWN.stream().filter(kind -> parent.closest(kind) != null).collect(Collectors.joining("+"));
            node.getWholeText().chars().filter(c -> c > ' ').forEach(c -> characters.add((char) c + kinds));
        });
        return characters;
    }

    private String block(int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 8)) {
            case 0, 1 ->
                "<p>" + inline(2, Set.of()) + (random.nextBoolean() ? "" : "<br>" + inline(1, Set.of())) + "</p>";
            case 2 -> "<h2>" + inline(1, Set.of()) + "</h2>";
            case 3 -> "<pre><code>" + some(3, () -> words() + "\n") + "</code></pre>";
            case 4 -> "<blockquote>" + some(2, () -> block(depth - 1)) + "</blockquote>";
            case 5 ->
                "<table><tr><th>h<th>" + inline(1, Set.of())
                        + some(2, () -> "<tr><td>" + inline(1, Set.of()) + "<td>" + words()) + "</table>";
            default ->
                (random.nextBoolean() ? "<ul>%s</ul>" : "<ol>%s</ol>")
                        .formatted(some(
                                2, () -> "<li>" + (random.nextBoolean() ? words() : "") + block(depth - 1) + "</li>"));
        };
    }

    private String inline(int depth, Set<String> open) {
        return some(3, () -> {
            String tag =
                    List.of("strong", "em", "del", "code", "a", "sup", "span").get(random.nextInt(7));
            if (depth == 0 || open.contains(tag) || random.nextBoolean()) {
                return words();
            }
            Set<String> inside = new HashSet<>(open);
            inside.add(tag);
            return "<" + tag + " href=/x>" + inline(tag.equals("code") ? 0 : depth - 1, inside) + "</" + tag + ">";
        });
    }

    private String words() {
        return some(3, () -> WORDS.get(random.nextInt(WORDS.size())));
    }

    private String some(int most, Supplier<String> part) {
        return Stream.generate(part).limit(1 + random.nextInt(most)).collect(Collectors.joining());
    }
}
