package dev.bloomcrawl.feature.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A widget is written as what it means to a reader. */
class WidgetsTest {
    private static final String TABS = "**A**\n\none\n\n**B**\n\ntwo";

    static Stream<Arguments> widgets() {
        return Stream.of(
                arguments(
                        "<div role=tablist><button role=tab aria-controls=a>A</button><button role=tab aria-controls=b>B</button></div><div id=a>one</div><div id=b style=display:none>two</div>",
                        TABS),
                arguments(
                        "<div><ul role=tablist><li role=tab>A<li role=tab>B</ul><div><div role=tabpanel>one</div><div role=tabpanel hidden>two</div></div></div>",
                        TABS),
                arguments(
                        "<ul class='nav nav-tabs'><li><a href=#a>A</a><li><a href=#b>B</a></ul><div id=a>one</div><div id=b>two</div>",
                        TABS),
                arguments(
                        "<div class=tab-set><input type=radio name=t id=a><label for=a>A</label><div>one</div><input type=radio name=t id=b><label for=b>B</label><div>two</div></div>",
                        TABS),
                arguments(
                        "<div><div class=tabs><input type=radio name=t id=a><label for=a>A</label><input type=radio name=t id=b><label for=b>B</label></div><div><div>one</div><div>two</div></div></div>",
                        TABS),
                arguments(
                        "<button role=tab aria-controls=all>A</button><button role=tab aria-controls=all>B</button><div id=all role=tabpanel>both</div>",
                        "both"),
                arguments(
                        "<h3><button aria-controls=a>Why?</button></h3><div id=a hidden>So.</div><button aria-controls=m aria-haspopup=true>More</button><div id=m hidden>menu</div>",
                        "### Why?\n\nSo."),
                arguments(
                        "<div role=table><div role=row><span role=columnheader>a</span><span role=columnheader>b</span></div><div role=row><div><div role=cell></div></div><div role=cell><p>c</div></div></div>",
                        "| a | b |\n| --- | --- |\n|  | c |"),
                arguments(
                        "<div role=heading aria-level=3>a</div><div role=list><div role=listitem>b</div></div>",
                        "### a\n\n- b"),
                arguments(
                        "<table><tr><th>a<th>b<th>c<tr><td><svg aria-label=Yes></svg><td><i></i><span class=sr-only>No</span><td>d <span class=sr-only>noise</span></table>",
                        "| a | b | c |\n| --- | --- | --- |\n| Yes | No | d |"),
                arguments(
                        "<ul><li><input type=checkbox disabled checked> a<li><input type=checkbox disabled> b</ul>",
                        "- [x] a\n- [ ] b"),
                arguments("<ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>", "港(みなと)"),
                arguments(
                        "<math><mfrac><mn>1</mn><msqrt><msub><mi>x</mi><mn>2</mn></msub></msqrt></mfrac></math>",
                        "$\\frac{1}{\\sqrt{{x}_{2}}}$"),
                arguments(
                        "<div><template shadowrootmode=open><h2><slot name=t>none</slot></h2><slot></slot></template><p>b</p><span slot=t>a</span><p slot=unused>c</div>",
                        "## a\n\nb"),
                arguments(
                        "<style>.p{display:block}</style><span class=p>a</span><span style=display:block>b</span><span>c</span><span>d</span>",
                        "a\n\nb\n\ncd"),
                arguments(
                        "<div class=language-js><span class=lang>js</span><pre><span class='line diff remove'> a</span><span class='line diff add'> b</span></pre><div class=line-numbers>1<br>2</div></div>",
                        "```js\n- a\n+ b\n```"),
                arguments(
                        "<table><tr><td class=num>1<td class=code>if a:<tr><td class=num>2<td class=code>    b</table>",
                        "```\nif a:\n    b\n```"),
                arguments(
                        "<div class='admonition warning'><p>Data loss<p>a</div>",
                        "> [!WARNING]\n>\n> Data loss\n>\n> a"),
                arguments(
                        "<a href=#c>Skip to content</a><div class=tagline>Small.</div><h2>a<span class=editsection>[<a href=/e>edit</a>]</span></h2><p>b<div class=printfooter>From here</div>",
                        "## a\n\nb"),
                arguments(
                        "<div id=cookie-banner><p>We use them.<button>Accept</button></div><section id=cookie-banner-api><p>a</section>",
                        "a"));
    }

    @ParameterizedTest
    @MethodSource("widgets")
    void markdown(String html, String expected) {
        assertThat(ExtractorTest.read(html, "output.markdown=true").markdown()).isEqualTo(expected + "\n");
    }
}
