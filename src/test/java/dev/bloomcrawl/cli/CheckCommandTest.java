package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.io.FileUtils;
import org.jsoup.Jsoup;
import org.jsoup.parser.Parser;
import org.jsoup.select.Elements;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command on a folder, as a CI job runs it. */
@Tag("slow")
class CheckCommandTest {
    @TempDir
    Path temp;

    @BeforeEach
    void build() throws IOException {
        write("secret.html", "<a href=leaked.html>x</a>");
        write("public/index.html", """
                <a href="guide">a</a> <a href="/docs/guide/#one">b</a> <a href="guide/index.html?v=1#one">c</a> <a href="100%25%20wool,%23.html">d</a>
                <a href="https://example.test/docs/gone.html">Price &lt;list&gt;</a> <a href="https://example.test/shop/">e</a>
                <a href="Guide/">f</a> <a href="out.html">g</a> <a href="%2e%2e%2fsecret.html">h</a> <a href="about">i</a>
                <link rel=stylesheet href=a.css> <img alt="" src="http://cdn.test/a.png">""");
        write("public/robots.txt", "User-agent: *\nDisallow: /");
        write(
                "public/guide/index.html",
                "<meta name=robots content=nofollow><h2 id=one>x</h2>\n<a href=../#two>x</a><a href=lost.html>x</a>");
        write("public/100% wool,#.html", "<p>x");
        write("public/about.html", "<a href=empty/>x</a>");
        write("public/empty/note.txt", "x");
        write("public/a.css", "a{}\np{background:url(gone.png)}");
        Files.createSymbolicLink(temp.resolve("public/out.html"), temp.resolve("secret.html"));
    }

    @Test
    void aFolderIsReadAsItsHostWouldServeIt() throws Exception {
        Child check =
                Child.run(temp, 1, "check", "public", "--base-url", "https://example.test/docs", "--format", "json");
        List<String> found = Pages.parse(check.out()).lines().stream()
                .filter(finding -> finding.get("severity").asString().equals("error")
                        || finding.toString().matches(".*(mixed|orphan).*"))
                .map(finding -> Stream.of("page", "line", "link", "detail")
                        .map(name -> finding.path(name).asString("-"))
                        .collect(Collectors.joining(" ")))
                .toList();
        assertThat(found)
                .containsExactlyInAnyOrder(
                        "/index.html 2 /gone.html no such file",
                        "/index.html 3 /Guide/ no such file; /guide/index.html differs in letter case",
                        "/index.html 3 /out.html a symbolic link that leads out of the folder",
                        "/index.html 3 /%2e%2e%2fsecret.html no such file",
                        "/index.html 3 /about no such file; if your host adds .html, use --clean-urls",
                        "/index.html 4 http://cdn.test/a.png an https page embeds it over http",
                        "/guide/index.html 2 /#two nothing in the page has the id two",
                        "/guide/index.html 2 /guide/lost.html no such file",
                        "/about.html 1 /empty/ a folder without index.html",
                        "/about.html - - no page links to it",
                        "/a.css 2 /gone.png no such file");
        assertThat(check.err()).contains("Failed: 9 errors", "in 4 pages", "2 outward links not checked");
        assertThat(temp).isDirectoryNotContaining("glob:**/crawl");
    }

    @Test
    void textIsGroupedAndEndsOnOneLineAndFlagsNarrowIt() throws Exception {
        String out = Child.run(
                        temp,
                        1,
                        "check",
                        "public",
                        "--base-url=https://example.test/docs/",
                        "--clean-urls",
                        "--skip=broken_fragment",
                        "-o",
                        "public/kept")
                .out();
        assertThat(out)
                .contains("error broken_link: /gone.html - no such file\n  /index.html:2  \"Price <list>\"")
                .doesNotContain("/about -", "#two");
        assertThat(out.lines().toList()).last().asString().startsWith("Failed: 7 errors");
        assertThat(Child.run(temp, 0, "check", "public", "--ignore=.", "-o", "public/kept")
                        .out())
                .startsWith("Passed: 0 errors")
                .contains("in 4 pages");
        assertThat(temp.resolve("public/kept/report.html")).exists();
    }

    @Test
    void junitHasAFailureForEachFindingThatFails() throws Exception {
        write("one/index.html", "<a href='a?b&amp;c'>\u0001\uffff&lt;b></a>");
        String xml = Child.run(temp, 1, "check", "one", "--format=junit").out();
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(new ByteArrayInputStream(xml.getBytes(UTF_8)))
                        .getElementsByTagName("failure")
                        .getLength())
                .isEqualTo(1);
    }

    @Test
    void eachFormatNamesTheFileAndKeepsTextAsText() throws Exception {
        write("a,b/index.html", "\n<a href='x.html#1'>100% `@all` ##[error]\n::stop</a><a href='x.html#2'>y</a>");
        write("check.yml", "check:\n  format: github\n  skip: [missing_title, missing_h1, missing_description]\n");
        assertThat(Child.run(temp, 1, "check", "a,b", "-c", "check.yml").out().lines())
                .hasSize(2)
                .first()
                .isEqualTo(
                        "::error file=a%2Cb/index.html,line=2,title=broken_link::/x.html - no such file, in /index.html:2  \"100%25 `@all` ## [error] ::stop\"");
        assertThat(Child.run(temp, 1, "check", "a,b", "-c", "check.yml", "--format=markdown")
                        .out())
                .startsWith("### Failed: 2 errors")
                .contains("`` /index.html:2  \"100% `@all` ##[error] ::stop\" ``");
        Elements cases = Jsoup.parse(
                        Child.run(temp, 1, "check", "a,b", "--format=junit").out(), Parser.xmlParser())
                .select("testcase[time][line]:has(failure)");
        assertThat(cases.eachAttr("file")).containsExactly("a,b/index.html", "a,b/index.html");
        assertThat(cases.eachAttr("name")).doesNotHaveDuplicates();
    }

    @Test
    void aListIsCheckedLineByLineAndNoLinkIsFollowed() throws Exception {
        try (Site site = new Site()
                .on("/ok", Reply.html("<p id=here><a href=/never>x</a><img src=/never.png>"))
                .on("/moved", Reply.redirect("/lost"))
                .on("/lost", Reply.status(404))
                .on("/shy", Reply.status(403))) {
            write(
                    "urls.txt",
                    "# Ours\r\n"
                            + Stream.of("/ok#here", "/ok#none", "/moved", "/shy")
                                    .map(site::url)
                                    .collect(Collectors.joining("\r\n")));
            Child check = Child.run(temp, 1, "check", "-s", "urls.txt", "--delay=0s", "--format=json");
            assertThat(Pages.parse(check.out()).lines())
                    .map(finding -> finding.get("rule").asString() + " "
                            + finding.get("page").asString() + ":" + finding.get("line"))
                    .containsExactly(
                            "broken_link urls.txt:4", "broken_fragment urls.txt:3", "unverified_link urls.txt:5");
            assertThat(check.err()).contains("2 errors and 1 warning in 4 URLs");
            assertThat(site.asked()).containsExactlyInAnyOrder("/ok", "/moved", "/lost", "/shy");
        }
    }

    @Test
    void aBaselineCountsWhatIsKnownAndWhatIsMended() throws Exception {
        write("one/index.html", "<title>t</title><a href=a>x</a><a href=b>x</a>");
        write("known.jsonl", Child.run(temp, 1, "check", "one", "--format=json").out());
        write("one/index.html", "<title>t</title>\n<a href=a>y</a>");
        assertThat(Child.run(temp, 0, "check", "one", "--baseline=known.jsonl").out())
                .startsWith("Passed: 0 new errors and 0 new warnings")
                .contains("3 known and 1 mended");
    }

    @Test
    void aFolderThatWasNotBuiltDoesNotPass() throws Exception {
        assertThat(Child.run(temp, 2, "check", "./dist").err()).contains("./dist does not exist");
        assertThat(Child.run(temp, 1, "check", "public/empty").err()).contains("no HTML file");
    }

    private void write(String name, String text) throws IOException {
        FileUtils.writeStringToFile(temp.resolve(name).toFile(), text, UTF_8);
    }
}
