package dev.bloomcrawl.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Link headers, SVG and modules, in whole crawls. */
class OtherLinksTest extends CrawlTestBase {
    private static final String ASSETS = "scope.assets=true";
    private static final String SVG = """
            <?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">
            <title>Map</title><a xlink:href="north"><path d="M0 0"/></a><a href="/south" xlink:href="/no"/><image href="/sea.png"/>
            <use xlink:href="parts.svg#boat"/><use href="#own"/><filter><feImage href="/wave.png"/></filter>
            <script href="/pan.js"/><style>@import "/map.css";</style></svg>""";

    @Test
    void aLinkHeaderMeansWhatTheElementDoes() {
        site.on(
                        "/",
                        Reply.html("<base href=/elsewhere/><a href=/a.pdf></a><a href=/both></a>")
                                .with(
                                        "Link",
                                        "<2>; rel=next, </a.css>; rel=stylesheet, </no>; rel=preconnect, </home>; rel=canonical"))
                .on("/both", Reply.html("<link rel=canonical href=/both>").with("Link", "</>; rel=canonical"))
                .on("/a.pdf", typed("application/pdf", "%PDF-1.4").with("Link", "</paper>; rel=canonical"));

        Pages pages = crawl("output.links=true");

        assertThat(pages.targets()).containsExactly("/", "/2", "/a.pdf", "/both", "/home", "/paper");
        assertThat(Stream.of("/", "/both", "/a.pdf").map(page -> pages.fields(page, "canonical")))
                .containsExactly("http://a.test/home", "http://a.test/both", "http://a.test/paper");
        assertThat(pages.of("/").get("links").toString()).contains("/2").doesNotContain("a.css");
        assertThat(recrawl(RecrawlFilter.all(), ASSETS).targets())
                .contains("/a.css")
                .doesNotContain("/no");
    }

    @Test
    void theHeadersOfNofollowErrorAndOutwardPagesAreNotFollowed() {
        site.on("/", Reply.links("/nofollow", "/error", "http://b.test/out"))
                .on("/nofollow", Reply.links().with("X-Robots-Tag", "nofollow").with("Link", "</1>; rel=next"))
                .on("/error", Reply.status(404).with("Link", "</2>; rel=next"))
                .on("/out", Reply.links().with("Link", "</3>; rel=next, </4.css>; rel=preload"));

        assertThat(crawl(ASSETS, "scope.check_external=true").targets())
                .containsExactly("/", "/error", "/nofollow", "/out");
    }

    @Test
    void anAlternateForProgramsWaitsBehindThePages() {
        site.on(
                "/",
                Reply.links("/a").with("Link", "</data>; rel=alternate; type=\"application/json\", </2>; rel=next"));

        assertThat(crawl("limits.max_pages=3", "threads=1").targets()).containsExactly("/", "/2", "/a");
    }

    @Test
    void anAuditKnowsTheHeadersLinks() {
        site.on("/", Reply.html("<link rel=next href=2>").with("Link", "</gone>; rel=canonical, </2>; rel=next"));
        crawl("output.audit=true", "limits.max_pages=1");

        assertThat(PageCodec.at(dir.resolve("pages.jsonl"), 0, PageCodec.Detail.WHOLE)
                        .audit()
                        .links())
                .extracting(link -> link.use() + " " + link.url())
                .containsExactly("LINK http://a.test/2", "CANONICAL http://a.test/gone");
    }

    @Test
    void theLinksOfDrawingsAreFollowed() {
        site.on("/", Reply.html("<svg><a xlink:href=/inline><text>x</text></a></svg><a href=/maps/all.svg>map</a>"))
                .on("/maps/all.svg", typed("image/svg+xml", SVG));

        Pages pages = crawl();

        assertThat(pages.targets()).containsExactly("/", "/inline", "/maps/all.svg", "/maps/north", "/south");
        assertThat(pages.fields("/maps/all.svg", "title", "charset")).isEqualTo("- -");
    }

    @Test
    void whatADrawingEmbedsIsAnAssetAndAForeignOnesLinksAreLeft() {
        site.on("/", Reply.html("<object data=//cdn.test/maps/all.svg></object>"))
                .on("/maps/all.svg", typed("image/svg+xml", SVG));

        assertThat(crawl(ASSETS).targets())
                .containsExactly(
                        "/", "/map.css", "/maps/all.svg", "/maps/parts.svg", "/pan.js", "/sea.png", "/wave.png");
    }

    @Test
    void whatModulesImportIsAnAsset() {
        site.on("/", Reply.html("""
                        <script type=importmap>{"imports": {"chart": "/lib/chart.js", "kit/": "/lib/kit/", "kit/x/": "/x/"},
                          "scopes": {"/old/": {"chart": "./lib/old.js"}}, "integrity": {"/lib/chart.js": "sha384-x"}}</script>
                        <script type=module>import "chart"; import "kit/a.js"; import "kit/x/b.js"; import "unknown"; import "./inline.js"</script>
                        <script>import("/lazy.js")</script><script type=text/template>import "/no.js"</script>
                        <link rel=modulepreload href=/js/main.js><a href=/js/linked.js>source</a>"""))
                .on("/js/main.js", typed("text/javascript", "import a from './a.js'; import 'chart'"))
                .on("/js/a.js", typed("application/x-javascript", "export * from 'http://cdn.test/b.js'"))
                .on("/js/linked.js", typed("text/javascript", "import './c.js'"));

        assertThat(crawl().targets()).containsExactly("/", "/js/linked.js");
        assertThat(recrawl(RecrawlFilter.all(), ASSETS).targets())
                .containsExactly(
                        "/",
                        "/b.js",
                        "/inline.js",
                        "/js/a.js",
                        "/js/c.js",
                        "/js/linked.js",
                        "/js/main.js",
                        "/lazy.js",
                        "/lib/chart.js",
                        "/lib/kit/a.js",
                        "/lib/old.js",
                        "/x/b.js");
    }

    private static Reply typed(String type, String body) {
        return Reply.bytes(type, body.getBytes(UTF_8));
    }
}
