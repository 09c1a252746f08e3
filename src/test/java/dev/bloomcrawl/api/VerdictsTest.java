package dev.bloomcrawl.api;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.Checker;
import dev.bloomcrawl.Crawler;
import dev.bloomcrawl.model.CheckResult;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a check calls an error: in a folder, against a baseline, and after a move. */
class VerdictsTest {
    @TempDir
    Path temp;

    @Test
    void aFolderIsJudgedAsItWillBePublished() throws IOException {
        write("index.html", """
                <meta property=og:image content=https://harbour.test/tides/card.png><link rel=stylesheet href=/a.css>
                <a href=/blog/>x</a><a href=https://harbour.test/>x</a><a href='C:\\fees.pdf'>x</a><a href='both#page'>x</a>
                <a href='both/#in
                dex'>x</a><a href=old>x</a><a href=news/2020/flood>x</a><a href=app/any>x</a><a href=dead>x</a><a href=gone>x</a>
                <template><a href='item/{id}'>x</a></template><a href='user/{{ name }}'>x</a><img alt='' src=app/logo.png>""");
        write("a.css", "");
        write("both.html", "<p id=page>");
        write("both/index.html", "<p id=index>");
        write("flood.html", "");
        write(
                "_redirects",
                "# Moved\r\n/tides/old/ /tides/\r\n/news/:year/* /:splat 302\r\n/app/* /index.html 200\r\n/dead /nowhere\r\n/gone / 410\r\n");
        assertThat(found(folder().baseUrl("https://harbour.test/tides/").cleanUrls()))
                .containsExactlyInAnyOrder(
                        "broken_link /card.png",
                        "broken_link https://harbour.test/a.css",
                        "unverified_link https://harbour.test/blog/",
                        "malformed_link C:\\fees.pdf",
                        "broken_link /dead",
                        "broken_link /gone",
                        "unverified_link /user/%7B%7B%20name%20%7D%7D",
                        "broken_link /app/logo.png");
    }

    @Test
    void aPageInThePlaceOfAFileIsBrokenButAPictureWithAWrongTypeIsNot() throws IOException {
        try (Site site = new Site()
                .on(
                        "/",
                        Reply.html(
                                "<link rel=stylesheet href=/a.css><img alt='' src=/a><img alt='' src=/b><iframe src=/frame></iframe>"))
                .on("/b", Reply.bytes("text/html", new byte[] {(byte) 0x89, 'P', 'N', 'G', 13, 10, 26, 10, 0, 0, 0, 13
                }))
                .on("*", Reply.html("<h1>Harbour</h1>"))) {
            assertThat(found(site(site)))
                    .containsExactly("broken_link " + site.url("/a"), "broken_link " + site.url("/a.css"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s\n", "\ufeff%s\r\n", "[\n  %s\n]", "UTF-16"})
    void aBaselineHoldsHoweverItWasSavedAndAtAnotherOrigin(String form) throws IOException {
        String line =
                "{\"rule\":\"broken_link\",\"page\":\"https://old.test/\",\"line\":9,\"link\":\"https://old.test/a\"}";
        Path file = Files.write(
                temp.resolve("known"),
                form.equals("UTF-16")
                        ? ("\ufeff" + line).getBytes(UTF_16LE)
                        : form.formatted(line).getBytes(UTF_8));
        try (Site site = new Site().on("/", Reply.links("/a", "/b")).on("*", Reply.status(404))) {
            assertThat(found(site(site).baseline(file))).containsExactly("broken_link " + site.url("/b"));
        }
    }

    @Test
    void aBaselineDoesNotExcuseASiteThatIsDownAndABadOneIsRefused() throws IOException {
        try (Site site = new Site().on("*", Reply.status(404))) {
            Path file = Files.writeString(
                    temp.resolve("known"),
                    "{\"rule\":\"incomplete\",\"page\":\"%1$s\",\"link\":\"%1$s\",\"detail\":\"it could not be rendered\"}"
                            .formatted(site.url("/")));
            assertThat(site(site).baseline(file).run().passed()).isFalse();
            int asked = site.requests().size();
            Files.writeString(file, "\nerror broken_link: /a - no such file");
            assertThatThrownBy(site(site).baseline(file)::run)
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("known:2", "--format json");
            assertThat(site.requests()).hasSize(asked);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachOldUrlMustLeadToItsOwnPage(boolean withText) throws IOException {
        List<String> names = List.of("same", "moved", "retitled", "hasty", "reused", "lost", "front", "wrong");
        Path old = temp.resolve("old");
        try (Site before = new Site()
                        .answer("*", request -> page(request.target().substring(1), "Old Harbour"))
                        .on(
                                "/",
                                Reply.links(
                                        names.stream().map(name -> "/" + name).toArray(String[]::new)));
                Site after = new Site()) {
            try (Crawler crawler = Crawler.builder()
                    .seeds(before.url("/"))
                    .directory(old)
                    .delay(Duration.ZERO)
                    .set("politeness.sitemaps", "false")
                    .set("output.markdown", String.valueOf(withText))
                    .build()) {
                crawler.run();
            }
            after.answer("*", request -> page(request.target().replaceFirst(".*/", ""), "Port"))
                    .on(
                            "/",
                            Reply.html("<title>Port</title>"
                                    + Stream.of("front", "a", "b", "c")
                                            .map(name -> Prose.of(name, 100))
                                            .toList()))
                    .on("/moved", moved("/v2/moved"))
                    .on("/retitled", moved("/v2/new"))
                    .on("/v2/new", Reply.html("<title>Fresh words</title><main><p>" + Prose.of("retitled", 100)))
                    .on("/hasty", Reply.redirect("/v2/hasty"))
                    .on("/reused", page("other", "Port"))
                    .on("/lost", Reply.status(404))
                    .on("/front", moved("/"))
                    .on("/wrong", moved("/same"));
            Path kept = temp.resolve("kept");
            assertThat(found(site(after).movedFrom(old).directory(kept)))
                    .map(finding -> finding.replace(after.url(""), ""))
                    .filteredOn(finding -> !finding.endsWith(" /") && (withText || !finding.endsWith("/retitled")))
                    .containsExactly(
                            "broken_link /lost",
                            "wrong_redirect /front",
                            "wrong_redirect /wrong",
                            "changed_content /reused",
                            "temporary_redirect /hasty");
            assertThat(Files.readAllLines(kept.resolve("moves.csv")))
                    .hasSize(names.size() + 2)
                    .contains(String.join(
                            ",",
                            "moved",
                            before.url("/moved"),
                            "301",
                            after.url("/v2/moved"),
                            "moved | Old Harbour",
                            "moved - Port"));
            assertThat(Jsoup.parse(kept.resolve("report.html"))
                            .select("#moves tbody tr")
                            .eachText())
                    .first()
                    .asString()
                    .startsWith("broken");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"noindex,nofollow", "nofollow"})
    void whatOnlyAnEditFormClosesLeavesACheckComplete(String robots) throws IOException {
        try (Site site = new Site()
                .on("/", Reply.links("/tides", "/form"))
                .on(
                        "/form",
                        Reply.html("<meta name=robots content=" + robots
                                + "><a href=/a>x</a><a href=/b>x</a><a href=/c>x</a>"))) {
            assertThat(site(site).run().findings().stream()
                            .anyMatch(finding -> finding.rule().equals("incomplete")))
                    .isEqualTo(robots.equals("nofollow"));
        }
    }

    private static Reply page(String name, String site) {
        return Reply.html("<title>" + name + (site.equals("Port") ? " - " : " | ") + site + "</title><main><p>"
                + Prose.of(name, 100));
    }

    private static Reply moved(String to) {
        return Reply.status(301).with("Location", to);
    }

    private Checker folder() {
        return Checker.of(temp.resolve("public").toString());
    }

    private static Checker site(Site site) {
        return Checker.of(site.url("/")).set("politeness.delay", "0s");
    }

    private static List<String> found(Checker checker) {
        CheckResult result = checker.run();
        return result.findings().stream()
                .filter(finding -> !finding.link().isEmpty())
                .map(finding -> finding.rule() + " " + finding.link())
                .toList();
    }

    private void write(String name, String text) throws IOException {
        FileUtils.writeStringToFile(temp.resolve("public").resolve(name).toFile(), text, UTF_8);
    }
}
