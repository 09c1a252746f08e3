package dev.bloomcrawl.output.sink;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Archive;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** WARC files, saved files and assets. */
class ArchiveTest extends CrawlTestBase {
    @Test
    void everyKindOfAnswerGivesValidRecords() throws Exception {
        byte[] packed = Reply.gzip("<title>packed</title>".getBytes(UTF_8));
        byte[] large = new byte[3 << 20];
        new Random(1).nextBytes(large);
        site.on(
                        "/",
                        links(
                                "/gzip",
                                "/chunked",
                                "/large",
                                "/too-large",
                                "/short",
                                "/moved",
                                "/gone",
                                "/q?a=b|c{d}",
                                "/%zz[1]"))
                .on("/gzip", Reply.bytes("text/html", packed).with("Content-Encoding", "gzip"))
                .on(
                        "/chunked",
                        Reply.text("2\r\nab\r\n1\r\nc\r\n0\r\n\r\n")
                                .with("Content-Length", null)
                                .with("Transfer-Encoding", "chunked"))
                .on("/large", Reply.bytes("video/mp4", large))
                .on("/too-large", Reply.bytes("video/mp4", new byte[5 << 20]))
                .on("/short", Reply.text("abc").with("Content-Length", 10).thenHangUp())
                .on("/moved", redirect("/there"))
                .on("/gone", Reply.status(404));
        warcBytes = 1;
        Pages pages = crawl("output.warc=true", "output.files=true", "limits.max_body=4MB", "fetch.retries=0");

        Archive.validate(dir);
        Archive archive = Archive.in(dir);
        assertThat(Archive.files(dir)).hasSizeGreaterThan(1);
        assertThat(archive.urls("response"))
                .containsExactlyInAnyOrderElementsOf(pages.urls())
                .isEqualTo(archive.urls("request"));
        assertThat(archive.response("http://a.test/gzip").body()).isEqualTo(new String(packed, ISO_8859_1));
        assertThat(archive.response("http://a.test/chunked").block())
                .doesNotContain("\nTransfer-Encoding")
                .endsWith("\r\n\r\nabc");
        assertThat(archive.response("http://a.test/large").body().getBytes(ISO_8859_1))
                .isEqualTo(large);
        assertThat(archive.response("http://a.test/too-large").truncated()).isEqualTo("length");
        assertThat(archive.response("http://a.test/short").truncated()).isEqualTo("disconnect");
        assertThat(dir.resolve(pages.fields("/gzip", "file"))).hasContent("<title>packed</title>");
        assertThat(dir.resolve(pages.fields("/large", "file"))).hasBinaryContent(large);
        assertThat(pages.fields("/gone", "file")).isEqualTo("-");
        assertThat(dir.resolve("state/scratch")).isEmptyDirectory();
    }

    @Test
    void everyUrlGetsASafeFileOfItsOwn() {
        String[] targets = {
            "/a",
            "/a/",
            "/a/b",
            "/a/index.html",
            "/a.html",
            "/A",
            "/a?x=1",
            "/a?x=2",
            "/a?x=/../../..",
            "/a.html/c",
            "/..%2f..%2fup",
            "/%5c..%5cup",
            "//b",
            "/con",
            "/NUL.txt",
            "/.hidden",
            "/dot.",
            "/%00",
            "/%C3%A9",
            "/-rf",
            "/" + "n".repeat(900) + "1",
            "/" + "n".repeat(900) + "2",
            IntStream.range(0, 300).mapToObj(i -> "/folder" + i).collect(joining())
        };
        site.answer("*", request -> Reply.html("<p>" + request.target().hashCode()))
                .on(
                        "/",
                        links(Stream.of(targets)
                                .map(target -> "http://a.test" + target)
                                .toArray(String[]::new)));
        Pages pages = crawl("output.files=true", "output.markdown=true");

        List<String> names = new ArrayList<>();
        for (String target : targets) {
            for (String field : List.of("file", "markdown_file")) {
                String name = pages.fields(target, field);
                assertThat(name)
                        .matches("(files|markdown)/a\\.test(/[\\w%@~][\\w.%+,=@~-]{0,200})+")
                        .hasSizeLessThan(800);
                assertThat(dir.resolve(name)).content().contains(String.valueOf(target.hashCode()));
                names.add(name.toLowerCase(Locale.ROOT));
            }
        }
        assertThat(names)
                .doesNotHaveDuplicates()
                .contains("files/a.test/a/b.html", "markdown/a.test/a/b.md", "files/a.test/_con.html");
    }

    @Test
    void assetsComeFromAnyHostAndFromCssButLeadNowhere() {
        site.on("/", Reply.html("""
                <link rel=stylesheet href=/s.css><script src=http://cdn.test/j.js></script><a href=http://cdn.test/page>x</a>
                <img src=/1.png srcset="/2,a.png 2x,/3.png 3x"><video poster=/4.png></video><img src="data:,">
                <p style="background: URL( '/5.png' )"><style>/* url(/no.png) */ p { content: "url(/no.png)" }</style>"""))
                .on(
                        "/s.css",
                        Reply.bytes(
                                "text/css", "@import 'css/t.css'; p { background: url(\\36 .png) }".getBytes(UTF_8)))
                .on("/css/t.css", Reply.bytes("text/css", "@font-face { src: url(\"f.woff\") }".getBytes(UTF_8)))
                .on("/j.js", links("/beyond"));
        assertThat(crawl("scope.assets=true").targets())
                .containsExactlyInAnyOrder(
                        "/",
                        "/s.css",
                        "/j.js",
                        "/1.png",
                        "/2,a.png",
                        "/3.png",
                        "/4.png",
                        "/5.png",
                        "/6.png",
                        "/css/t.css",
                        "/css/f.woff");
    }

    @Test
    void outwardLinksAreAskedOnceAndNeverFollowed() {
        site.on("/", links("/1", "http://b.test/out", "http://b.test/moved"))
                .on("/1", links("http://b.test/out"))
                .on("/out", links("/further", "http://a.test/back"))
                .on("/moved", redirect("http://c.test/end"));
        assertThat(crawl("scope.check_external=true").targets())
                .containsExactlyInAnyOrder("/", "/1", "/out", "/moved", "/end");
        assertThat(site.asked()).hasSize(5);
    }
}
