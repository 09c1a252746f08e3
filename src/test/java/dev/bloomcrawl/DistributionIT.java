package dev.bloomcrawl;

import static dev.bloomcrawl.testing.Reply.html;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.config.Version;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Site;
import dev.bloomcrawl.testing.Tool;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code mvn package} has made, used as a user would. */
@DisabledOnOs(OS.WINDOWS)
class DistributionIT {
    private static final String NAME = "bloomcrawl-" + Version.NUMBER;
    private static final Path TARGET = Path.of("target").toAbsolutePath();

    @TempDir
    static Path temp;

    private static Path installed;
    private static Path link;

    @BeforeAll
    static void unpack() throws Exception {
        Path parent = Files.createDirectory(temp.resolve("my programs"));
        Tool.run(parent, Map.of(), "tar", "xzf", TARGET.resolve(NAME + ".tar.gz"))
                .expect(0);
        installed = parent.resolve(NAME);
        link = Files.createSymbolicLink(temp.resolve("bc"), temp.relativize(installed.resolve("bin/bloomcrawl")));
        Tool.run(temp, Map.of(), "chmod", "-R", "a-w", installed).expect(0);
    }

    @AfterAll
    static void allowDeleting() throws Exception {
        Tool.run(temp, Map.of(), "chmod", "-R", "u+w", installed).expect(0);
    }

    @Test
    void itRunsThroughALinkWithNoWordFromTheJvm() throws Exception {
        assertThat(Tool.run(temp, Map.of(), link, "demo", "--delay", "0s")
                        .expect(0)
                        .err())
                .startsWith("Crawling a small site")
                .contains("Finished: 9 pages")
                .doesNotContainIgnoringCase("warning");
        Tool.run(temp, Map.of(), link, "report", "crawl-demo").expect(0);
        assertThat(temp.resolve("crawl-demo/report.html")).content().contains("greenhouse.html");
    }

    @Test
    void itTakesAnyDirectoryNameWithNoLocaleAndWithJavaOptionsSet() throws Exception {
        // The shell spells the name, as this JVM may have no locale either.
        String script =
                "unset LANG LC_ALL LC_CTYPE; d=$(printf 'caf\\303\\251\\360\\237\\214\\273'); \"$0\" demo --delay 0s -o \"$d\" && \"$0\" report \"$d\" && test -s \"$d/report.html\" && rm -r \"$d\"";
        assertThat(Tool.run(
                                temp,
                                Map.of("_JAVA_OPTIONS", "-Xmx100m", "JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC"),
                                "sh",
                                "-c",
                                script,
                                link)
                        .expect(0)
                        .err())
                .startsWith("Crawling a small site")
                .doesNotContain("Picked up");
    }

    @Test
    void theZipHoldsTheSameAndNoTestLibrary() throws Exception {
        List<String> inTar = Tool.run(temp, Map.of(), "tar", "tzf", TARGET.resolve(NAME + ".tar.gz"))
                .out()
                .lines()
                .filter(name -> !name.endsWith("/"))
                .toList();
        assertThat(filesIn(NAME + ".zip"))
                .containsExactlyInAnyOrderElementsOf(inTar)
                .contains(NAME + "/bin/bloomcrawl.cmd", NAME + "/seeds.txt", NAME + "/config/examples/audit.yml")
                .noneMatch(name -> name.matches(".*/(junit|wiremock|scala|guava).*"));
    }

    @ParameterizedTest
    @CsvSource({"1.8.0_402, 8", "11.0.22, 11", "16, 16"})
    void anOldJavaGetsAPlainMessage(String version, int feature) throws Exception {
        Path java =
                Files.createDirectories(temp.resolve("java" + feature + "/bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"" + version + "\" 2021-03-16' >&2\n")
                .toFile()
                .setExecutable(true);
        assertThat(Tool.run(
                                temp,
                                Map.of(
                                        "JAVA_HOME",
                                        temp.resolve("java" + feature).toString()),
                                link,
                                "demo")
                        .expect(1)
                        .err())
                .hasLineCount(1)
                .contains("is Java " + feature + "; install Java 17 or later");
    }

    @Test
    void aCheckoutWithoutMavenGetsAPlainMessage() throws Exception {
        Path checkout = Files.createDirectory(temp.resolve("checkout"));
        for (String file : List.of("bloomcrawl", "pom.xml")) {
            Files.copy(Path.of(file), checkout.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
        }
        for (String program : List.of("dirname", "readlink", "tr", "sed", "head", "cksum")) {
            Files.createSymbolicLink(
                    checkout.resolve(program), Tool.onPath(program).orElseThrow());
        }
        assertThat(Tool.run(temp, Map.of("PATH", checkout.toString()), checkout.resolve("bloomcrawl"), "demo")
                        .expect(1)
                        .err())
                .hasLineCount(1)
                .contains("building needs Maven");
    }

    @Test
    void bashCompletesCommandsAndFlags() throws Exception {
        String script =
                "source \"$0\"; COMP_WORDS=(bloomcrawl $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMP_LINE=\"bloomcrawl $1\"; _complete_bloomcrawl; echo ${COMPREPLY[*]}";
        Path completion = installed.resolve("completion/bloomcrawl.bash");
        assertThat(Tool.run(temp, Map.of(), "bash", "-c", script, completion, "rep")
                        .out())
                .isEqualTo("report\n");
        assertThat(Tool.run(temp, Map.of(), "bash", "-c", script, completion, "crawl --max-p")
                        .out())
                .isEqualTo("--max-pages\n");
        assertThat(Tool.run(temp, Map.of(), "bash", "-c", script, completion, "export crawl wa")
                        .out())
                .isEqualTo("wacz\n");
        assertThat(Tool.run(temp, Map.of(), "bash", "-c", script, completion, "check --skip soft")
                        .out())
                .isEqualTo("soft_404\n");
    }

    @Test
    void aShippedExampleIsFoundFromAnyDirectory() throws Exception {
        try (Site site = new Site()) {
            site.on("/", html("<h1>Home</h1>"));
            Tool.run(temp, Map.of(), link, "crawl", "-c", "config/examples/data.yml", "-o", "data", site.url("/"))
                    .expect(0);
        }
        assertThat(temp.resolve("data/pages.jsonl")).content().contains("# Home");
    }

    @Test
    void theReadmesExampleRunsWithoutTheOptionalLibraries() throws Exception {
        runExampleIn("README.md", "<title>Two</title>");
        assertThat(filesIn(NAME + ".jar"))
                .noneMatch(name -> name.contains("logback") || name.startsWith("META-INF/services"));
    }

    @Test
    void theLibraryManualsExampleRendersAndWritesMarkdown() throws Exception {
        Browsers.assumeOne();
        runExampleIn(
                "docs/library.md", "<body><script>document.title = 'Two'; document.body.append('Late words')</script>");
        assertThat(temp.resolve("handbook/pages.jsonl")).content().contains("\"markdown\":\"Late words");
    }

    private void runExampleIn(String manual, String secondPage) throws Exception {
        Matcher example = Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(Path.of(manual)));
        assertThat(example.find()).isTrue();
        Path source = Files.writeString(temp.resolve("Example.java"), example.group(1));
        String classPath;
        try (Stream<Path> jars = Files.list(installed.resolve("lib"))) {
            classPath = jars.filter(
                            jar -> !jar.getFileName()
                                    .toString()
                                    .matches(
                                            "(logback|picocli|kafka|pdfbox|fontbox|micrometer|prometheus|lucene|mcp|reactor|jackson-databind|classes).*"))
                    .map(Path::toString)
                    .collect(joining(File.pathSeparator));
        }
        try (Site site = new Site()) {
            site.on("/", html("<title>Home</title><a href=/two>x</a>")).on("/two", html(secondPage));
            assertThat(Tool.run(
                                    temp,
                                    Map.of(),
                                    Path.of(System.getProperty("java.home"), "bin", "java"),
                                    "-cp",
                                    classPath,
                                    source,
                                    site.url("/"))
                            .expect(0)
                            .out()
                            .lines())
                    .containsExactlyInAnyOrder(site.url("/") + " Home", site.url("/two") + " Two");
        }
    }

    @Test
    void theJavadocCoversTheThreePublicPackages() throws IOException {
        assertThat(filesIn(NAME + "-javadoc.jar"))
                .filteredOn(name -> name.endsWith("package-summary.html"))
                .containsExactlyInAnyOrder(
                        "dev/bloomcrawl/package-summary.html",
                        "dev/bloomcrawl/model/package-summary.html",
                        "dev/bloomcrawl/filter/package-summary.html");
    }

    private static List<String> filesIn(String archive) throws IOException {
        try (ZipFile zip = new ZipFile(TARGET.resolve(archive).toFile())) {
            return zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();
        }
    }
}
