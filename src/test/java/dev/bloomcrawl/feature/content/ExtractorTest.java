package dev.bloomcrawl.feature.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.testing.Prose;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExtractorTest {
    static Stream<Arguments> markdown() {
        return Stream.of(
                arguments("<h1>A</h1><h3>B <a href=#b>¶</a></h3><p>c\n  d<br>e", "# A\n\n### B\n\nc d  \ne"),
                arguments("<p><b> a </b><em>b</em> <code>c`d</code> <del>e</del>", "**a** *b* `` c`d `` ~~e~~"),
                arguments(
                        "<a href='../x y#z'>a</a> <img src=i(1).png alt=[b]>",
                        "[a](http://a.test:81/x%20y#z) ![\\[b\\]](http://a.test:81/d/i%281%29.png)"),
                arguments(
                        "<base href=//b.test/><a href=x>a</a> <a href='javascript:f()'>b</a>",
                        "[a](http://b.test/x) b"),
                arguments("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
                arguments("<dl><dt><b>a</b> b<dd>c</dl>", "**a b**\n\nc"),
                arguments("<object type=image/svg+xml data=//b.test/x.svg></object>", "![](http://b.test/x.svg)"),
                arguments("<table><thead><tr><th>a<tbody><tr><td><p>b<p>c</table>", "| a |\n| --- |\n| b c |"),
                arguments("<blockquote><p>a<p>b</blockquote>c", "> a\n>\n> b\n\nc"),
                arguments(
                        "<pre><code class=language-sql>a\n  ```\n&lt;b></code></pre>", "````sql\na\n  ```\n<b>\n````"),
                arguments(
                        "<table><tr><th>a<th>b<tr><td rowspan=2>c|<td><p>d<p>e<tr><td>f</table>",
                        "| a | b |\n| --- | --- |\n| c\\| | d e |\n|  | f |"),
                arguments("<table><tr><td><h1>a</h1><td>b</table>", "# a\n\nb"),
                arguments(
                        "<p># a<p>1. b<p>&lt;script> *c* snake_case _d_",
                        "\\# a\n\n1\\. b\n\n\\<script> \\*c\\* snake_case \\_d\\_"),
                arguments("<ul><li>a</li><ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
                arguments("<p><b>注意：</b>窑 <i>a</i><i>b</i> 5<sup>3</sup>", "<strong>注意：</strong>窑 *ab* 5<sup>3</sup>"),
                arguments(
                        "<div class=highlight-python><table><tr><td><pre>1\n2</pre><td><pre><div>a</div><div> b<br></div></pre></table></div>",
                        "```python\na\n b\n```"),
                arguments(
                        "<div class=highlight-python3><pre><span class=linenos>1</span>a</pre></div>",
                        "```python3\na\n```"),
                arguments("<div class='admonition note'><p>Note<p>a</div>", "> Note\n>\n> a"),
                arguments(
                        "<p><span style=display:none><math alttext='a_1'><mi>a</mi></math></span><img aria-hidden=true src=f.svg>",
                        "$a_1$"),
                arguments(
                        "<h2><button>Why?</button></h2><button>Copy</button><p>a<img src=data:, data-src=/k.png>",
                        "## Why?\n\na![](http://a.test:81/k.png)"),
                arguments("<p>a\u001b[2Jb", "a \\[2Jb"));
    }

    @ParameterizedTest
    @MethodSource
    void markdown(String html, String expected) {
        assertThat(read(html, "output.markdown=true").markdown()).isEqualTo(expected + "\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<p>x<main>a<nav>x</nav></main><article>x</article> | | a",
                "<p>x<article>a<script>x</script></article> | | a",
                "<header>x</header><div class=navheader>x</div>a<p hidden>x</p><footer>x</footer> | | a",
                "<div class=sidebar><h1>a</h1></div><noscript>x</noscript> | | a",
                "<main>x</main><div id=c>a <b>b</b></div> | #c | a b",
                "<p>x<main>a</main> | #absent | a"
            })
    void textIsTheMainContent(String html, String selector, String expected) {
        assertThat(read(html, "output.text=true", "output.content=" + (selector == null ? "" : selector))
                        .text())
                .isEqualTo(expected);
    }

    @Test
    void fieldsTakeTheFirstMatchAnAttributeOrAll() {
        Extractor.Content content = read(
                "<h1>A  b</h1><h1>C</h1><a>-</a><a href=1 rel=up>x</a><a href=/2>y</a><script id=j>{\"k\":1}</script>",
                "output.extract.first=h1",
                "output.extract.json=#j",
                "output.extract.absent=h2",
                "output.extract.rel={selector: a, attribute: rel}",
                "output.extract.none={selector: h2, all: true}",
                "output.extract.links={selector: a, attribute: href, all: true}");
        assertThat(content.fields())
                .isEqualTo(Map.of(
                        "first",
                        "A b",
                        "json",
                        "{\"k\":1}",
                        "rel",
                        "up",
                        "none",
                        List.of(),
                        "links",
                        List.of("http://a.test:81/d/1", "http://a.test:81/2")));
        assertThat(content.text()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "output.content=div[",
                "output.extract.a=p:nonsense",
                "output.extract.a={selector: ''}",
                "output.extract.a=p:matches(()",
                "output.extract.a={selector: p, attr: x}"
            })
    void aBadSelectorIsRefusedAtTheStart(String setting) {
        assertThatThrownBy(() -> read("", setting))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("selector");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<div>", "<b>", "<blockquote>", "<ul><li>", "<table><tr><td>", "<code><a href=x>"})
    void deepNestingKeepsItsText(String opening) {
        assertThat(read(opening.repeat(5000) + "end", "output.markdown=true").markdown())
                .contains("end");
    }

    @Test
    void whatTheUserRemovesAndWhatAStyleHidesAreLeftOutButStillGiveFields() {
        Extractor.Content content = read(
                "<style>.key{display:none} .tab{display:none} .tab.on{display:block}</style><p>a<span class=key>x</span><span style='DISPLAY: none'>x</span> <span class='tab on'>b</span><p class=offer>c",
                "output.text=true",
                "output.remove=.offer",
                "output.extract.offer=.offer");
        assertThat(content.text()).isEqualTo("a b");
        assertThat(content.fields()).containsEntry("offer", "c");
    }

    @Test
    void linkTargetsCanBeLeftOut() {
        assertThat(read(
                                "<p><a href=/x>a <b>b</b></a><img src=i.png alt=c>",
                                "output.markdown=true",
                                "output.markdown_links=false")
                        .markdown())
                .isEqualTo("a **b**\n");
    }

    @Test
    void aPageThatHidesAllItsWordsIsNotEmpty() {
        assertThat(read(
                                "<div id=app></div><noscript><p>For readers without scripts.</p></noscript>",
                                "output.text=true")
                        .text())
                .isEqualTo("For readers without scripts.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "The tide comes in twice a day, and the causeway is then under water for three hours. ",
                "潮水每天涨落两次，涨潮时堤道会被海水淹没三个小时，游客必须提前离开。"
            })
    void theModelFindsTheStoryOnARichPageInAnyLanguage(String sentence) {
        String menu = IntStream.range(0, 70)
                .mapToObj(i -> "<div class=k" + i + "><a href=/" + i + ">Menu " + i + "</a></div>")
                .collect(Collectors.joining());
        String story = IntStream.range(0, 6)
                .mapToObj(i -> "<p>" + i + " " + sentence.repeat(3))
                .collect(Collectors.joining());
        String text = read(
                        "<div class=top>" + menu + "</div><div class=b><h1>Tides</h1>" + story
                                + "<pre>tide()</pre></div><div class=footer><p>All rights reserved.</div>",
                        "output.text=true")
                .text();
        assertThat(text).contains("0 " + sentence, "5 " + sentence, "tide()").doesNotContain("Menu", "rights");
    }

    @Test
    void aClassOfTheBodyIsNoByline() {
        assertThat(read("<body class='archive author'><a href=/>Harbour</a><h1>Posts</h1>", "output.metadata=true")
                        .metadata())
                .doesNotContainKey("author");
    }

    @Test
    void metadataComesFromJsonLdBeforeTagsAndMarkup() {
        Map<String, Object> metadata = read("""
        <html lang=en-GB><meta property=og:image content=/i.png><meta name=author content=Other><meta property=og:site_name content=Harbour>
        <script type=application/ld+json>{"@graph": [{"@type": "Article", "author": {"@id": "#a"}, "n": null,}, {"@type": "Person", "@id": "#a", "name": "Office"}]}</script>
        <script type=application/ld+json>{broken</script><span class=date>3rd May 2026</span>""", "output.metadata=true").metadata();
        assertThat(metadata)
                .containsAllEntriesOf(Map.of(
                        "language",
                        "en-GB",
                        "author",
                        "Office",
                        "published",
                        "2026-05-03",
                        "image",
                        "http://a.test:81/i.png",
                        "site_name",
                        "Harbour"));
        assertThat(Json.text(metadata.get("json_ld")))
                .startsWith("[{\"@graph\":")
                .contains("\"n\":null");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<p>a",
                "<meta property=og:image content=' '>",
                "<script type=application/ld+json>{\"image\": \"\"}</script>"
            })
    void aPageWithoutAnImageHasNoneInItsMetadata(String html) {
        assertThat(read(html, "output.metadata=true").metadata()).doesNotContainKey("image");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<div id=app></div>",
                "<div id=app> &nbsp;<p></p><script>f()</script></div>",
                "<div id=app><p hidden>b</div>"
            })
    void aSelectorThatMatchesNothingShownGivesTheMainContent(String match) {
        assertThat(read(match + "<nav>Menu</nav><main>The tides</main>", "output.text=true", "output.content='#app'")
                        .text())
                .isEqualTo("The tides");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<div><h1>Kettle</h1><div>$19.99</div></div>%s",
                "<h1>Kettle</h1>%s<div class=buy><span>19.99 €</span><button>Buy</button></div>",
                "<h1>Kettle</h1>%s<aside><p>Now CHF 19.99</aside>",
                "<div><h1>Kettle</h1><div><span class=price>19.99</span></div></div>%s"
            })
    void aProductsOwnPriceIsContentWhereverItStands(String layout) {
        String menu = "<div><a href=/c>Category</a></div>".repeat(30);
        String teasers = "<li><a href=/pot><img src=pot.png>Pot</a><div>$5.55</div>".repeat(3);
        String product = layout.formatted("<article><p>" + Prose.of(1, 80) + "<p>" + Prose.of(2, 80) + "</article>");
        String html = "<div>" + menu + "</div>" + product + "<ul class=related>" + teasers
                + "</ul><footer>Free from $50</footer>";
        assertThat(read(html, "output.text=true").text()).contains("19.99").doesNotContain("5.55", "$50");
    }

    static Extractor.Content read(String html, String... settings) {
        Configuration configuration = new Configuration(Map.of());
        List.of(settings).forEach(configuration::set);
        return Extractor.of(configuration.settings())
                .read(HtmlPage.read(
                        ByteBuffer.wrap(html.getBytes(UTF_8)),
                        ContentKind.HTML,
                        "text/html; charset=utf-8",
                        WebUrl.parse("http://a.test:81/d/p"),
                        HtmlPage.Options.of("bot"),
                        PageMemory.apart(1 << 27)));
    }
}
