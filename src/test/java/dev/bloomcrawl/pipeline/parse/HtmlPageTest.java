package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.WebUrl;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HtmlPageTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            <A HREF=a>x</A><map><area href='b'></map><iframe src=c></iframe>          => /d/a /d/b /d/c
            <frameset><frame src=a><frame src=b></frameset>                           => /d/a /d/b
            <link rel=next href=a><link rel='PREV x' href=b><link rel=canonical href=c> => /d/a /d/b /d/c
            <link rel=alternate href=a><link rel='alternate stylesheet' href=b>       => /d/a
            <link rel=stylesheet href=a><img src=b><script src=c></script><form action=d> => ``
            <meta http-equiv=Refresh content="5; URL='a b'c">                         => /d/a%20b
            <meta http-equiv=refresh content=0,a><meta http-equiv=refresh content=9>  => /d/a
            <meta http-equiv=refresh content="url=a">                                 => ``
            <body><noscript><meta http-equiv=refresh content=0;a><a href=b></noscript> => /d/b
            <a href=a><base href=/x/><base href=/y/>                                  => /x/a
            <base target=_top><base href=/y/><a href=a>                               => /y/a
            <base href=javascript:void(0)><a href=a>                                  => /d/a
            <template><base href=/x/><a href=a></a></template>                        => /d/a
            <!-- <a href=a> --><style><a href=b></style><title><a href=c></title>     => ``
            <script><!--<script></script><a href=a></script><a href=b>                => /d/b
            <a href="?a=1&amp;b=2&copy=3&#x26;d">                                     => /d/page?a=1&b=2&copy=3&d
            <a href=a href=b><a name=c><a rel=nofollow href=d>                        => /d/a /d/d
            <?xml version="1.0"?><html xmlns="x"><svg><a href="a"/></svg>             => /d/a
            """)
    void linkSources(String html, String expected) {
        assertThat(targets(read(html.getBytes(UTF_8), "text/html"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <main id=app> <div class=spinner></div> </main>             | true  | false
            <main><img src=a.png></main>                                | false | false
            <button><svg><path/></svg> <span>Load&nbsp;20 more</span>   | false | true
            <button>Menu</button><button>Afficher plus d'articles ›     | false | true
            <math></math><button>加载更多</button>                      | false | true
            <button>More</button><a href=/2>Load more</a>               | false | false
            <script>'<main></main><button>Load more</button>'</script>  | false | false
            """)
    void aPageWithTextMayStillShowThatItNeedsABrowser(String part, boolean isShell, boolean offersMore) {
        String html = "<meta charset=utf-8><script src=a.js></script><nav>" + "<a href=/>Department</a>".repeat(300)
                + "</nav>" + part + "</button>";
        HtmlPage page = read(html.getBytes(UTF_8), "text/html");
        assertThat(page.looksLikeShell()).isEqualTo(isShell);
        assertThat(page.offersMore()).isEqualTo(offersMore);
    }

    @Test
    void pagesOfOneTemplateHaveOneScriptProfile() {
        String template =
                "<script src='../app.js?v=%1$s'></script><script>start({id: %1$s, name: 'Boat %2$s'})</script><div id=box-%1$s></div>%2$s";
        ScriptProfile first =
                read(template.formatted(1, "Ann").getBytes(UTF_8), "text/html").scriptProfile();
        assertThat(read(template.formatted(22, "Bea").getBytes(UTF_8), "text/html")
                        .scriptProfile())
                .isEqualTo(first);
        assertThat(read(template.formatted(1, "<ul id=reviews></ul>").getBytes(UTF_8), "text/html")
                        .scriptProfile())
                .isNotEqualTo(first);
        assertThat(read("<script type=application/ld+json>{}</script>".getBytes(UTF_8), "text/html")
                        .scriptProfile()
                        .runsScripts())
                .isFalse();
    }

    @Test
    void inXhtmlAnEmptyScriptElementEndsItself() {
        byte[] page = "<html><head><script src='s'/><title>é</title></head><a href='a'/></html>".getBytes(UTF_8);
        HtmlPage xhtml = read(page, "application/xhtml+xml");
        assertThat(targets(xhtml)).isEqualTo("/d/a");
        assertThat(xhtml.title()).isEqualTo("é");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ; charset=koi8-r       | \u00ef\u00bb\u00bf<meta charset=gbk>   | c3a9     | UTF-8        | é
            ;CHARSET="Latin1"      | <meta charset=utf-8>                   | 80       | windows-1252 | €
            ; charset=nonsense     | <meta charset=' KOI8-R '>              | f6       | KOI8-R       | Ж
            ``                     | <meta content='text/html;charset=sjis' http-equiv=content-type> | 8740 | Shift_JIS | ①
            ``                     | <meta content='charset=gbk'>           | e9       | windows-1252 | é
            ``                     | <!-- <meta charset=gbk> --><meta charset=l2> | b1 | ISO-8859-2   | ą
            ``                     | <meta charset=utf-16>                  | c3a9     | UTF-8        | é
            ``                     | <meta charset=x-user-defined>          | 80       | windows-1252 | €
            ``                     | <?xml version='1.0' encoding='cp1251'?> | c6      | windows-1251 | Ж
            ``                     | ``                                     | c3a9     | UTF-8        | é
            ; charset=euc-kr       | ``                                     | 8141     | EUC-KR       | 갂
            ; charset=gb2312       | ``                                     | 8140     | GBK          | 丂
            ; charset=big5         | ``                                     | a440     | Big5         | 一
            ; charset=iso-8859-9   | ``                                     | 80f0     | windows-1254 | €ğ
            ; charset=latin6       | ``                                     | bf       | ISO-8859-10  | ŋ
            ; charset=iso885914    | ``                                     | f0       | ISO-8859-14  | ŵ
            ; charset=iso-2022-jp  | ``                                     | 1b244224221b2842 | ISO-2022-JP | あ
            """)
    void theEncodingComesFromTheFirstPlaceThatNamesOne(
            String parameters, String head, String titleBytes, String name, String title) {
        String page = head + "<title>" + new String(HexFormat.of().parseHex(titleBytes), ISO_8859_1) + "</title>";
        HtmlPage read = read(page.getBytes(ISO_8859_1), "text/html" + parameters);
        assertThat(read.encoding().name()).isEqualTo(name);
        assertThat(read.title()).isEqualTo(title);
    }

    @Test
    void aLateMetaElementStillCounts() {
        String page = "<title>\u00c6</title><style>" + " ".repeat(20_000) + "</style><meta charset=windows-1251>";
        assertThat(read(page.getBytes(ISO_8859_1), "text/html").title()).isEqualTo("Ж");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void aUtf16PageWritesItsQueriesInUtf8(String charset) {
        assertThat(targets(read("\ufeff<a href=?é>".getBytes(Charset.forName(charset)), "text/html")))
                .isEqualTo("/d/page?%C3%A9");
    }

    @Test
    void everyLabelLeadsToAWorkingCharset() throws IOException {
        List<String> labels =
                Files.readAllLines(Path.of("src/main/resources/dev/bloomcrawl/pipeline/parse/encodings.txt")).stream()
                        .skip(1)
                        .flatMap(line -> List.of(line.split(" ", -1)).stream().skip(2))
                        .toList();
        assertThat(labels).hasSize(228).doesNotHaveDuplicates();
        for (String label : labels) {
            Encoding encoding = Encoding.forLabel(label);
            byte[] page = "<a href='/x?&#x4e00;'>"
                    .getBytes(encoding.name().equals("replacement") ? UTF_8 : encoding.charset());
            assertThat(targets(read(page, "text/html;charset=" + label)))
                    .as(label)
                    .matches(encoding.name().equals("replacement") ? "" : "/x\\?%.+");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <meta name=ROBOTS content='NoIndex, follow'>         |                             | true  | false
            <meta name=mybot content=none>                       |                             | true  | true
            <meta name=otherbot content=none>                    |                             | false | false
            <meta name=robots content='max-image-preview:none'>  | max-image-preview: none     | false | false
            <template><meta name=robots content=none></template> | nofollow                    | false | true
            <p>                                                  | otherbot: noindex, nofollow | false | false
            <p>                                                  | otherbot: none, MyBot: nofollow | false | true
            <p>                                                  | unavailable_after: Fri, 01 Jan 2027 00:00:00 GMT, noindex | true | false
            """)
    void robotsTags(String html, String header, boolean noindex, boolean nofollow) {
        RobotsTags tags = read(html.getBytes(UTF_8), "text/html").robots();
        tags.addHeader(header == null ? "" : header);
        assertThat(List.of(tags.noindex(), tags.nofollow())).containsExactly(noindex, nofollow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TEXT/HTML;;                 | x                                       | HTML
            text/html charset=utf-8     | x                                       | HTML
            "text/html", text/html      | x                                       | HTML
                                        | ` <!-- c --><p>`                        | HTML
            html                        | \ufeff<a href=x>                        | HTML
            */*                         | <?xml version='1.0'?><html xmlns='x'>   | HTML
            application/xml             | <?xml version='1.0'?><html xmlns='x'>   | XHTML
            text/xml                    | <?xml version='1.0'?><oembed><html>x    | XML
            text/xml                    | <!-- <a> --><!DOCTYPE html><html>       | XHTML
            text/xml                    | <note>                                  | XML
                                        | %PDF-1.7                                | UNKNOWN
                                        | <urlset>                                | UNKNOWN
            text/plain                  | <html>                                  | OTHER
            video/mp4                   | <html>                                  | MEDIA
            """)
    void contentTypes(String header, String start, ContentKind expected) {
        assertThat(ContentKind.of(header).refine(start.getBytes(UTF_8))).isEqualTo(expected);
    }

    @Test
    void theTitleIsTheFirstHtmlOneWithItsBlanksCollapsed() {
        String html = "<svg><title>icon</title></svg><title>\n a &amp;\t b </title><title>later</title>";
        assertThat(read(html.getBytes(UTF_8), "text/html").title()).isEqualTo("a & b");
    }

    @Test
    void aLongBaseCannotMultiplyAPageWithoutBound() {
        String html = "<base href=/" + "x".repeat(4000) + "/>" + "<a href=a>".repeat(20_000);
        assertThat(read(html.getBytes(UTF_8), "text/html").forEachLink(link -> {}))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<div id=root></div><script src=a.js></script> | 0 | true",
                        "<p>Loading<script type=module>go()</script> | 0 | true",
                "<app-root></app-root><script src=a.js></script><footer> | 900 | true",
                        "<div id=app><span>Loading...</span></div><script src=a.js></script> | 900 | true",
                "<div id=root></div><script src=a.js></script> | 3000 | false",
                        "<script src=a.js></script><div id=root><p> | 300 | false",
                "<div id=root></div> | 0 | false", "<script type=application/ld+json>{}</script><p>Short. | 0 | false"
            })
    void aShellHasScriptsAndNextToNoContent(String start, int textBytes, boolean shell) {
        assertThat(read((start + "x".repeat(textBytes)).getBytes(UTF_8), "text/html")
                        .looksLikeShell())
                .isEqualTo(shell);
    }

    private static HtmlPage read(byte[] body, String type) {
        return HtmlPage.read(
                ByteBuffer.wrap(body),
                ContentKind.of(type),
                type,
                WebUrl.parse("http://a.test/d/page"),
                HtmlPage.Options.of("mybot"),
                PageMemory.apart(1 << 30));
    }

    private static String targets(HtmlPage page) {
        List<String> targets = new ArrayList<>();
        page.forEachLink(
                link -> targets.add(link.toString().substring(link.origin().length())));
        return String.join(" ", targets.stream().distinct().toList());
    }
}
