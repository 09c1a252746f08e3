package dev.bloomcrawl.feature.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrowserTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itIsReachedByPipesOrByAPortAndLeavesNoProfile(boolean piped) throws Exception {
        Path profile;
        try (Browser browser = new Browser(Browsers.assumeOne(), "testbot/1", piped)) {
            assertThat(browser.devTools
                            .call("", "Browser.getVersion", Message.of())
                            .get()
                            .text("userAgent"))
                    .isEqualTo("testbot/1");
            profile = browser.profile;
            assertThat(profile).exists();
        }
        assertThat(profile).doesNotExist();
    }

    @Test
    void aProgramThatIsNoBrowserIsNamedWithItsOwnWords(@TempDir Path temp) throws IOException {
        Path program = Files.writeString(temp.resolve("browser"), "#!/bin/sh\necho 'No usable sandbox' >&2\n");
        program.toFile().setExecutable(true);
        assertThatThrownBy(() -> new Browser(program, "testbot/1")).hasMessage("No usable sandbox");
    }

    @Test
    void browsersAreFoundWhereEachSystemPutsThem(@TempDir Path home) throws IOException {
        List<Path> programs = Stream.of(
                        "bin/google-chrome",
                        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
                        "Local/Google/Chrome/Application/chrome.exe",
                        ".local/share/flatpak/exports/bin/org.chromium.Chromium")
                .map(home::resolve)
                .toList();
        for (Path program : programs) {
            program(program, "");
        }
        assertThat(BrowserFinder.installed(
                        Map.of("HOME", home.toString(), "PATH", home + "/bin", "LocalAppData", home + "/Local")))
                .containsSubsequence(programs);
    }

    @Tag("slow")
    @Test
    void theNextBrowserIsTriedAndALongTemporaryFolderDoesNoHarm(@TempDir Path home) throws Exception {
        // The last is a full browser, if one is installed. Only that has a socket, and asks for an icon.
        Browsers.assumeOne();
        List<Path> installed = BrowserFinder.installed(System.getenv());
        program(home.resolve("bin/chromium-headless-shell"), "echo 'No usable sandbox' >&2");
        program(home.resolve("bin/chrome-headless-shell"), "exec '" + installed.get(installed.size() - 1) + "' \"$@\"");
        Path temp = Files.createDirectories(home.resolve("long".repeat(25)));
        try (Site site = new Site()
                        .on("/robots.txt", Reply.text("User-agent: *\nDisallow: /favicon.ico"))
                        .on("/", RenderTest.app("root.append(document.title = 'built')"));
                Child crawl = new Child(
                        home,
                        Map.of("TMPDIR", temp.toString(), "PATH", home + "/bin:" + System.getenv("PATH")),
                        "crawl",
                        "--render",
                        "-o",
                        "out",
                        site.url("/"))) {
            crawl.expect(0);
            assertThat(crawl.err()).contains("No usable sandbox").doesNotContain("refused or failed");
            assertThat(Pages.in(home.resolve("out")).fields("/", "title")).isEqualTo("built");
        }
    }

    private static void program(Path file, String line) throws IOException {
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, "#!/bin/sh\n" + line + "\n").toFile().setExecutable(true))
                .isTrue();
    }

    @Test
    void neitherItNorItsProfileOutlivesAKilledCrawler(@TempDir Path home) throws Exception {
        Browsers.assumeOne();
        Path profiles = Files.createTempDirectory("profiles");
        try (Site site = new Site()
                .on("/", Reply.html("<script>fetch('/hang')</script>"))
                .on("/hang", (request, out) -> Thread.sleep(60_000))) {
            List<ProcessHandle> browser;
            try (Child crawl = new Child(
                    home,
                    Map.of("TMPDIR", profiles.toString(), "TOKEN", "hunter2"),
                    "crawl",
                    "--render",
                    site.url("/"),
                    "--set=fetch.headers.Authorization=${TOKEN}")) {
                Await.until(() -> site.asked().contains("/hang"));
                browser = crawl.process.descendants().toList();
                assertThat(browser)
                        .isNotEmpty()
                        .noneMatch(process ->
                                process.info().commandLine().orElse("").contains("hunter2"));
            }
            Await.until(() -> browser.stream()
                            .allMatch(process -> process.info().command().isEmpty())
                    && profiles.toFile().list().length == 0);
        } finally {
            PathUtils.deleteDirectory(profiles);
        }
    }
}
