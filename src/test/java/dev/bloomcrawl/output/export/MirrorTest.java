package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.feature.render.Viewer;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import okio.ByteString;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.netpreserve.jwarc.WarcReader;
import org.netpreserve.jwarc.WarcRevisit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Mirrors and WACZ files of real crawls, and all that a page embeds. */
class MirrorTest extends CrawlTestBase {
    private static final Reply PICTURE = Reply.bytes(
            "image/gif", Base64.getDecoder().decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="));
    private static final String ASSETS = "scope.assets=true";

    @BeforeEach
    void serve() {
        site.on("/", Reply.html("""
                        <!doctype html>\r
                        <html><head><meta http-equiv=Content-Security-Policy content="default-src 'self'">
                        <link rel=stylesheet href="//cdn.test/style?v=2" integrity=sha256-x crossorigin><link rel=search href=/find>
                        <style>h1{background:url(  /i/100%25,a.gif )}</style></head><h1 style="border-image:url('/i/b.gif')">Harbour</h1>
                        <a id=moved href="/moved#sea">a</a> <a id=out href=/private>b</a> <a href=/notes.html>c</a> <a href=/CON>d</a>
                        <img srcset="/i/c.gif 1x, /i/C.gif 2x"><img data-src=/i/lazy.gif>
                        <iframe srcdoc="<img src=/i/inner.gif><a href=/docs/>e</a>"></iframe><script>var untouched = "<a href=/x>"</script>""").with("ETag", "\"1\""))
                .on("/robots.txt", Reply.text("User-agent: *\nDisallow: /private"))
                .on(
                        "/style?v=2",
                        Reply.bytes(
                                        "text/css; charset=iso-8859-1",
                                        Reply.gzip("@import 'more.css'; h1{color:rgb(1,2,3)} h1::after{content:'é'}"
                                                .getBytes(ISO_8859_1)))
                                .with("Content-Encoding", "gzip"))
                .on("/more.css", Reply.bytes("text/css", "body{background:url(i/d.gif)}".getBytes(UTF_8)))
                .on("/moved", Reply.redirect("/docs/"))
                .on(
                        "/docs/",
                        Reply.bytes(
                                "text/html; charset=koi8-r",
                                "<base href=/i/><p id=sea>море<img src=e.gif><a href=../>home</a>"
                                        .getBytes(Charset.forName("KOI8-R"))))
                .on("/notes.html", Reply.text("<script>not a page</script>"))
                .on("/CON", Reply.html("<meta http-equiv=refresh content='9;url=/docs/'>"))
                .on("*", PICTURE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"output.warc=true", "output.files=true"})
    void aMirrorOpensInABrowserWhereverItIsMoved(String output) throws Exception {
        crawl(ASSETS, output);
        Path moved = Files.move(mirror(), temp.resolve("else where"));
        assertThat(moved.resolve("a.test/index.html"))
                .content()
                .contains(
                        "<!doctype html>\r\n",
                        "var untouched = \"<a href=/x>\"",
                        "data-src=\"i/lazy.gif\"",
                        "href=\"http://a.test/find\"");
        assertThat(moved.resolve("a.test/notes.html.txt")).exists();
        assertThat(moved.resolve("a.test/_CON.html")).content().contains("9; url=docs/index.html");
        try (Viewer viewer = new Viewer(temp)) {
            viewer.open(moved.resolve("index.html").toUri().toString(), Viewer.DESKTOP);
            Await.until(() -> viewer.requested().stream()
                            .filter(url -> url.endsWith(".gif"))
                            .count()
                    >= 5);
            assertThat(viewer.run("getComputedStyle(document.querySelector('h1')).color"))
                    .isEqualTo("rgb(1, 2, 3)");
            assertThat(viewer.run("out.href")).isEqualTo("http://a.test/private");
            viewer.open(viewer.run("moved.href"), Viewer.DESKTOP);
            assertThat(viewer.text(":target")).startsWith("море");
            assertThat(viewer.requested()).allMatch(url -> url.startsWith("file:"));
            assertThat(viewer.failed()).isEmpty();
        }
    }

    @Test
    void aMirrorLacksTheTokensThatTheWarcLacksThoughTheFilesHaveThem() throws IOException {
        site.on("/", Reply.html("<h1>Harbour</h1><a href='/in.php?action=logout&amp;_wpnonce=2152511e2f'>Leave</a>"));
        crawl("fetch.headers.Authorization=Bearer Zk39xQ7pLm20Vb", "output.warc=true", "output.files=true");

        assertThat(mirror().resolve("a.test/index.html"))
                .content()
                .contains("action=logout")
                .doesNotContain("2152511e2f");
    }

    @Test
    void aMirrorOfAPartialCrawlIsMadeAgainAndLeavesTheUsersFiles() throws IOException {
        crawl(ASSETS, "output.warc=true", "limits.max_pages=1");
        Path mirror = mirror();
        assertThat(mirror.resolve("a.test/index.html")).content().contains("href=\"http://a.test/moved#sea\"");
        Files.writeString(mirror.resolve("a.test/mine.txt"), "mine");
        resume("limits.max_pages=");
        assertThat(mirror().resolve("a.test/index.html")).content().contains("href=\"docs/index.html#sea\"");
        assertThat(mirror.resolve("cdn.test/style@v=2.css"))
                .content()
                .startsWith("\ufeff")
                .contains("'é'");

        site.on("/", Reply.status(304)).on("/docs/", Reply.status(404));
        recrawl(RecrawlFilter.all());
        assertThat(mirror().resolve("a.test/index.html"))
                .content()
                .contains("Harbour", "href=\"http://a.test/moved#sea\"");
        assertThat(mirror.resolve("a.test/docs")).doesNotExist();
        assertThat(mirror.resolve("a.test/mine.txt")).hasContent("mine");

        Files.delete(mirror.resolve(".bloomcrawl-mirror"));
        assertThatThrownBy(this::mirror).isInstanceOf(ConfigException.class).hasMessageContaining("neither empty nor");
    }

    @ParameterizedTest
    @ValueSource(strings = {"output.warc=true", "output.files=true"})
    void aDownloadHasItsOwnNameWhereThatIsSafe(String output) throws IOException {
        site.on("/", Reply.links("/d/get?1", "/d/get?2", "/d/get?3", "/d/get?4"))
                .on("/d/get?1", download("application/octet-stream", "../../Geb%C3%BChr 1.xlsx"))
                .on("/d/get?2", download("text/html", "sheet.xls"))
                .on("/d/get?3", download("application/octet-stream", "run.html"))
                .on("/d/get?4", download("application/octet-stream", ".profile"));

        assertThat(crawl(output).fields("/d/get?1", "filename")).isEqualTo("Gebühr 1.xlsx");

        Path folder = mirror().resolve("a.test/d");
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("Geb%C3%BChr_1.xlsx", "sheet.xls", "run.html.txt", "_.profile");
        assertThat(folder.resolve("sheet.xls")).hasContent("<a href=/no>");
        assertThat(folder.resolveSibling("index.html")).content().contains("href=\"d/sheet.xls\"");
    }

    @Test
    void aLaterPassReplacesADownloadWhoseNameHasChanged() {
        site.on("/", Reply.links("/get?1", "/get?2"))
                .on("/get?1", download("text/csv", "monday.csv"), download("text/csv", "tuesday.csv"))
                .on("/get?2", download("text/csv", "monday.csv"));
        Pages first = crawl("output.files=true");

        Pages second = recrawl(RecrawlFilter.all());

        assertThat(second.fields("/get?1", "filename", "file"))
                .isEqualTo("tuesday.csv " + first.fields("/get?1", "file"));
        assertThat(second.fields("/get?2", "file")).isEqualTo(first.fields("/get?2", "file"));
        assertThat(dir.resolve("files/a.test").toFile().list()).hasSize(3).contains("monday.csv");
    }

    @Test
    void theReferencesOfDrawingsAreRelinked() throws IOException {
        String drawing =
                "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 1 1\"><a xlink:href=\"/docs/\"><image href=\"/i/a.gif\" /></a></svg>";
        site.on("/", Reply.html(drawing + "<object data=/map.svg></object>"))
                .on("/map.svg", Reply.bytes("image/svg+xml", drawing.getBytes(UTF_8)));
        crawl(ASSETS, "output.files=true");

        String relinked = drawing.replace("/docs/", "docs/index.html").replace("/i/", "i/");
        assertThat(mirror().resolve("a.test/map.svg")).hasContent(relinked);
        assertThat(temp.resolve("mirror/a.test/index.html")).content().contains(relinked);
    }

    private static Reply download(String type, String name) {
        return Reply.bytes(type, "<a href=/no>".getBytes(UTF_8))
                .with("Content-Disposition", "attachment; filename=\"" + name + "\"");
    }

    @Test
    void aRenderedPageIsSavedAsItWasRendered() throws IOException {
        Browsers.assumeOne();
        site.on("/", Reply.html("""
                <style></style><div id=root></div><script>document.styleSheets[0].insertRule('p{background:url(/i/a.gif)}');
                root.innerHTML = location.hash ? '<p>Second' : '<p>First <a href="#/two">on</a>'</script>"""));
        crawl("output.warc=true", "render.mode=auto");
        Document home = Jsoup.parse(mirror().resolve("a.test/index.html"));
        assertThat(home.select("script")).isEmpty();
        assertThat(home.select("style").html()).contains("url(\"i/a.gif\")");
        assertThat(temp.resolve("mirror/a.test")
                        .resolve(Escapes.decode(home.select("a").attr("href").replace("#/two", ""))))
                .content()
                .contains("Second");
    }

    @Test
    void aWaczIsWholeAndItsIndexFindsEachResponse() throws Exception {
        int lines = crawl(ASSETS, "output.warc=true").lines().size();
        assertThat(site.requests("/").get(0).header("Accept-Encoding")).isEqualTo("gzip, br");
        site.on("/", Reply.status(304));
        recrawl(new RecrawlFilter(Pattern.compile("a.test/$"), Instant.MAX, false, RecrawlFilter.Mode.FULL));
        try (WarcReader reader = new WarcReader(dir.resolve("warc/crawl-00002.warc.gz"))) {
            WarcRevisit revisit = (WarcRevisit) reader.records()
                    .filter(WarcRevisit.class::isInstance)
                    .findFirst()
                    .orElseThrow();
            assertThat(revisit.refersToTargetURI()).contains(URI.create("http://a.test/"));
            assertThat(revisit.refersToDate())
                    .contains(Instant.parse(
                            Pages.in(dir).lines().get(0).get("fetched_at").asString()));
        }
        Child.run(temp, 0, "export", "crawl", "wacz", "-o", "a.wacz");
        try (FileSystem zip = FileSystems.newFileSystem(temp.resolve("a.wacz"))) {
            JsonNode resources = JsonMapper.shared()
                    .readTree(Files.readString(zip.getPath("datapackage.json")))
                    .get("resources");
            assertThat(resources)
                    .hasSize(4)
                    .allSatisfy(resource -> assertThat(resource.get("hash").asString())
                            .isEqualTo("sha256:"
                                    + ByteString.of(Files.readAllBytes(zip.getPath(
                                                    resource.get("path").asString())))
                                            .sha256()
                                            .hex()));
            assertThat(Files.readAllLines(zip.getPath("indexes/index.cdx")))
                    .hasSize(lines)
                    .isSorted()
                    .allSatisfy(line -> {
                        JsonNode entry = JsonMapper.shared().readTree(line.split(" ", 3)[2]);
                        byte[] warc = Files.readAllBytes(
                                zip.getPath("archive", entry.get("filename").asString()));
                        InputStream record = new GZIPInputStream(new ByteArrayInputStream(
                                warc,
                                entry.get("offset").asInt(),
                                entry.get("length").asInt()));
                        assertThat(new String(record.readAllBytes(), ISO_8859_1))
                                .containsOnlyOnce("WARC-Type: ")
                                .contains(
                                        "WARC-Type: response", entry.get("url").asString());
                    });
            assertThat(zip.getPath("pages/pages.jsonl")).content().contains("\"url\":\"http://a.test/docs/\"");
        }
    }

    @Test
    void framesOutsideTheScopeBringWhatTheyEmbedAndEnd() {
        site.on("/guide/", Reply.html("<iframe src=/chart/></iframe>"))
                .answer(
                        "*",
                        request -> request.target().endsWith("/")
                                ? Reply.html("<img src=a.gif><a href=/shop>x</a><iframe src=in/></iframe>")
                                : PICTURE);
        crawl("http://a.test/guide/", ASSETS, "scope.mode=prefix", "limits.max_depth=0");
        assertThat(site.asked())
                .containsExactlyInAnyOrder("/guide/", "/chart/", "/chart/a.gif", "/chart/in/", "/chart/in/a.gif");
    }

    @Test
    void aPageInThePlaceOfAnImageIsReadOnlyOnceSomethingLinksToIt() {
        site.on(
                        "/",
                        Reply.html(
                                "<img src=img/a.gif><img src=thumb/><object data=/both></object><object data=/late></object><a href=/both>x</a><a href=/1>x</a>"))
                .on("/1", Reply.links("/2"))
                .on("/2", Reply.links("/late"))
                .on("/both", Reply.links("/behind-both"))
                .on("/late", Reply.links("/behind-late"))
                .answer(
                        "*",
                        request -> Reply.html(
                                request.target().startsWith("/behind")
                                        ? ""
                                        : "<img src=img/a.gif><a href=more/>x</a>"));
        assertThat(crawl(ASSETS, "threads=1").targets())
                .containsExactly(
                        "/", "/1", "/2", "/behind-both", "/behind-late", "/both", "/img/a.gif", "/late", "/thumb/");
    }

    private Path mirror() throws IOException {
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), variables);
                CurrentSite current = new CurrentSite(records, Files.createTempDirectory(temp, "site"))) {
            MirrorExport.write(
                    new Export.Source(current, Files.createTempDirectory(temp, "scratch"), temp.resolve("mirror")));
        }
        return temp.resolve("mirror");
    }
}
