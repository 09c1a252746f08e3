package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.WebUrl;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the scanner to jsoup's answer. Set the property {@code rounds} for a longer search. */
class ScannerTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 15_000);

    private static final List<String> TAGS = words(
            "a a a area link meta base title iframe script style textarea xmp noembed noframes table tr td th caption tbody"
                    + " colgroup col select option optgroup template noscript svg g path desc foreignObject math frameset frame"
                    + " plaintext html head body p div b i li form button input img br object x-template");
    private static final List<String> ATTRIBUTES =
            words("href href href xlink:href src rel name content http-equiv charset class");
    private static final List<String> VALUES = words(
            "/a b c?x=1&amp;y=2 d&copy=1&copy;&#x41; canonical next alternate stylesheet robots nofollow noindex refresh"
                    + " 0;url=r koi8-r 表示 a>b a<b a=\"b a'b e/ &amp;amp; &");
    private static final List<String> SCRAPS = words(
            "< > </ <! <? <!-- --> --!> <!--> -- ! <![CDATA[ ]]> <!DOCTYPE / = \" ' \0 \r \n \t \f & &lt; &#0; é text <script> </script> </title>");

    @ParameterizedTest
    @CsvSource({"1, utf-8", "2, utf-8", "3, shift_jis", "4, windows-1252"})
    void generatedAndMutatedPagesGetJsoupsAnswerOrNone(long seed, String label) {
        Random random = new Random(seed);
        Encoding encoding = Encoding.forLabel(label);
        List<String> differences = new ArrayList<>();
        int scanned = 0;
        for (int round = 0; round < ROUNDS && differences.size() < 5; round++) {
            StringBuilder page = new StringBuilder(random.nextBoolean() ? "<!doctype html>" : "");
            appendElements(page, 3, random);
            for (int left = random.nextInt(4); left > 0; left--) {
                mutate(page, random);
            }
            if (differs(page.toString(), encoding)) {
                String small = shrink(page.toString(), each -> differs(each, encoding));
                differences.add(small + " gives " + scan(small, encoding) + ", not " + parse(small, encoding));
            }
            scanned += scan(page.toString(), encoding) == null ? 0 : 1;
        }
        assertThat(differences).isEmpty();
        assertThat(scanned).as("the scanner answers most").isGreaterThan(ROUNDS / 2);
    }

    @Test
    void theScanGivesAnAuditWhatTheTreeGives() {
        Random random = new Random(5);
        int scanned = 0;
        for (int round = 0; round < ROUNDS; round++) {
            StringBuilder built = new StringBuilder("<!doctype html><body>");
            appendElements(built, 3, random);
            // Of several forms or bodies, the tree builder keeps only some. An id that it drops does no harm.
            String page = built.toString()
                    .replaceAll("(?i)(?<=<(?:form|html|head|body) )[^>]*", "")
                    .replace(" class", random.nextBoolean() ? " id" : " background")
                    .replace(" charset", "\nsrcset");
            if (detailsDiffer(page)) {
                String small = shrink(page, ScannerTest::detailsDiffer);
                assertThat(details(small, true)).as(small).isEqualTo(details(small, false));
            }
            scanned += details(page, true) == null ? 0 : 1;
        }
        assertThat(scanned).isGreaterThan(ROUNDS / 3);
    }

    @Test
    void theScanHasTheTreesWordsAndLines() {
        String page = """
                <title>T</title><meta name=description content=' D '><style>p { background: url(a.png) }</style>
                <h1 id=top>Tides <small>and ports</small></h1><meta property=og:image content=b.png>
                <a href=1>  Price
                <b>list</b><br>2027 </a><a href=2><img src=c.png alt=Crane></a><a href=3 aria-label=Home></a>
                <p style="background:url(d.png)"><svg><use href="e.svg#i"/></svg><template><a href='{{x}}'>x</a></template>
                <script type=module>import './f.js'</script>
                """ + "The tide comes in. ".repeat(10);
        PageFacts scanned = markupOf(page, true).facts;
        PageFacts parsed = markupOf(page, false).facts;
        assertThat(scanned.mentions()).hasSize(9).isEqualTo(parsed.mentions());
        assertThat(List.of(scanned.heading(), scanned.description(), scanned.textHash()))
                .isEqualTo(List.of("Tides and ports", "D", parsed.textHash()));
        assertThat(details(page, true)).isEqualTo(details(page, false));
    }

    private static boolean detailsDiffer(String page) {
        List<Object> scanned = details(page, true);
        return scanned != null && !scanned.equals(details(page, false));
    }

    /** Misplaced elements are moved in the tree, so the order does not count. */
    private static List<Object> details(String page, boolean byScan) {
        PageMarkup markup = markupOf(page, byScan);
        return markup == null
                ? null
                : List.of(
                        Set.copyOf(markup.assets),
                        markup.facts.ids(),
                        markup.facts.mentions().stream()
                                .map(each -> each.role() + each.reference())
                                .collect(Collectors.toSet()));
    }

    private static PageMarkup markupOf(String page, boolean byScan) {
        ByteBuffer body = ByteBuffer.wrap(page.getBytes(UTF_8));
        PageMemory.Claim memory = PageMemory.apart(1 << 30);
        HtmlPage.Options options = new HtmlPage.Options("bot", true, true, TreeNeed.WITH_POSITIONS);
        if (byScan) {
            try {
                return LinkScanner.read(body, Encoding.UTF_8, options, memory);
            } catch (Tokenizer.Unsure unsure) {
                return null;
            }
        }
        SharedTree tree =
                new SharedTree(body, Encoding.UTF_8, false, WebUrl.restore("http://a.test/"), memory, options.tree());
        PageMarkup markup = TreeReader.read(body, Encoding.UTF_8, false, options, tree, memory);
        markup.facts = tree.use(false, whole -> PageFacts.of(whole, memory));
        return markup;
    }

    @Test
    void anOrdinaryPageIsNotHandedOver() {
        String page = """
                <!DOCTYPE html><html><head><meta charset=utf-8><title>A &amp; B</title>
                <script>if (a < b) write("<a href=no>")</script><noscript><img src=pixel></noscript></head>
                <body><a href=1><svg viewBox="0 0 1 1"><title>icon</title><g><path d="M0 0"/></g></svg></a>
                <select><option>x</select><table><tr><td><table><tr><td><a href=2></table><a href=3></table>
                <template><a href=4></a></template><iframe src=5></iframe>
                """;
        assertThat(scan(page, Encoding.UTF_8))
                .isEqualTo(parse(page, Encoding.UTF_8))
                .startsWith(List.of("1", "2", "3", "4", "5"), "A & B");
    }

    @Test
    void aLargePageIsPrunedToTheSameAnswer() {
        String page = "<title>t</title><math></math><ul>"
                + "<li>some <b><a href=%d>text</a></b>"
                        .repeat(10_000)
                        .formatted(new Random(1).ints(10_000).boxed().toArray())
                + "</ul></body></html><a href=last>";
        assertThat(parse(page, Encoding.UTF_8)).isEqualTo(scan(page.replace("math", "p"), Encoding.UTF_8));
    }

    private static void appendElements(StringBuilder page, int depth, Random random) {
        for (int left = random.nextInt(depth + 2); left > 0; left--) {
            String tag = pick(TAGS, random);
            page.append('<').append(random.nextInt(10) == 0 ? tag.toUpperCase(Locale.ROOT) : tag);
            for (int attributes = random.nextInt(4); attributes > 0; attributes--) {
                String quote = pick(List.of("\"", "\"", "'", ""), random);
                page.append(' ').append(pick(ATTRIBUTES, random)).append(random.nextInt(10) == 0 ? " = " : "=");
                page.append(quote).append(pick(VALUES, random)).append(quote);
            }
            page.append(random.nextInt(12) == 0 ? "/>" : ">")
                    .append(random.nextInt(4) == 0 ? pick(VALUES, random) : "");
            if (depth > 0 && random.nextBoolean()) {
                appendElements(page, depth - 1, random);
            }
            page.append(random.nextInt(8) == 0 ? "" : "</" + tag + ">");
            page.append(random.nextInt(3) == 0 ? "<a href=" + page.length() + ">" : "");
        }
    }

    private static void mutate(StringBuilder page, Random random) {
        int at = random.nextInt(page.length() + 1);
        switch (random.nextInt(4)) {
            case 0 -> page.delete(at, at + random.nextInt(12));
            case 1 ->
                page.insert(page.indexOf(">", at) + 1, (random.nextBoolean() ? "</" : "<") + pick(TAGS, random) + ">");
            default -> page.insert(at, pick(SCRAPS, random));
        }
    }

    private static String shrink(String page, Predicate<String> isFaulty) {
        for (int length = 16; length > 0; length--) {
            for (int at = 0; at + length <= page.length(); at++) {
                String shorter = page.substring(0, at) + page.substring(at + length);
                if (isFaulty.test(shorter)) {
                    return shrink(shorter, isFaulty);
                }
            }
        }
        return page;
    }

    private static boolean differs(String page, Encoding encoding) {
        List<Object> scanned = scan(page, encoding);
        return scanned != null && !scanned.equals(parse(page, encoding));
    }

    private static List<Object> scan(String page, Encoding encoding) {
        try {
            return answerOf(LinkScanner.read(
                    ByteBuffer.wrap(page.getBytes(encoding.charset())),
                    encoding,
                    HtmlPage.Options.of("bot"),
                    PageMemory.apart(1 << 30)));
        } catch (Tokenizer.Unsure unsure) {
            return null;
        }
    }

    private static List<Object> parse(String page, Encoding encoding) {
        ByteBuffer body = ByteBuffer.wrap(page.getBytes(encoding.charset()));
        PageMemory.Claim memory = PageMemory.apart(1 << 30);
        SharedTree tree =
                new SharedTree(body, encoding, false, WebUrl.restore("http://a.test/"), memory, TreeNeed.NONE);
        return answerOf(TreeReader.read(body, encoding, false, HtmlPage.Options.of("bot"), tree, memory));
    }

    /** The tree builder copies links that were left open, so repeats do not count. */
    static List<Object> answerOf(PageMarkup markup) {
        return Arrays.asList(
                markup.references.stream().distinct().toList(),
                markup.title,
                markup.base,
                markup.canonical,
                markup.declaredEncoding,
                markup.robots.noindex(),
                markup.robots.nofollow());
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
