package dev.bloomcrawl.base.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.testing.Warnings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("TOKEN", "hunter2", "N", "7");

    @TempDir
    Path folder;

    @Test
    void theShippedFileHasTheDefaultsAndTheManualHasEveryKey() throws IOException {
        Path shipped = Path.of("config/crawler.yml");
        assertThat(fresh().read(shipped).set("seeds_file=").settings()).isEqualTo(fresh().settings());
        for (SettingKey key : SettingKey.values()) {
            assertThat(Files.readString(shipped)).contains(key.leaf() + ":");
            assertThat(Files.readString(Path.of("docs/configuration.md"))).contains("`" + key.path + "`");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\ufeffthreads: 7\r\npoliteness:\r\n  delay: 1.5s\r\n  robots: false\r\nscope:\r\n  mode: any\r\n",
                "---\n# mine\nthreads: '7'\n\npoliteness:\n    delay: \"1500 ms\" # slow\n    robots: No\nscope: {mode: ANY}\nlimits:\n---\n",
                "threads: ${N}\npoliteness.delay: PT1.5S\npoliteness.robots: off\nscope.mode: Any\u00a0\nfetch:\n  retries:\n",
                "{\"threads\": 7.0, \"politeness\": {\"delay\": \"1s 500ms\", \"robots\": false}, \"scope\": {\"mode\": \"any\"}}"
            })
    void everyWayOfWritingAFileGivesTheSameSettings(String yaml) throws IOException {
        Settings expected = fresh().set("threads=7")
                .set("politeness={delay: 1500ms, robots: false}")
                .set("scope.mode=any")
                .settings();
        assertThat(read(yaml).settings()).isEqualTo(expected);
        assertThat(expected.politeness())
                .isEqualTo(new Settings.Politeness(Duration.ofMillis(1500), 2, 8, false, true, true));
    }

    @Test
    void filesFromWindowsAreReadOrTheirEncodingIsNamed() throws IOException {
        Path file = folder.resolve("c.yml");
        Files.writeString(file, "\ufeffthreads: 7\r\n", Charset.forName("UTF-16LE"));
        assertThat(fresh().read(file).settings().threads()).isEqualTo(7);
        Files.writeString(file, "threads: 7 # café\nscope:\n  exclude: [café]\n", ISO_8859_1);
        assertThatThrownBy(() -> fresh().read(file).settings())
                .hasMessageContaining("c.yml:3")
                .hasMessageContaining("save the file as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            limits:\\n  max_page: 5                  | 2 | did you mean limits.max_pages?
            threads: 1\\npolitness:\\n  delay: 1s    | 2 | did you mean politeness?
            delay: 1s                                | 1 | did you mean politeness.delay?
            url: a.test                              | 1 | did you mean seeds?
            start_urls: [a.test]                     | 1 | did you mean seeds?
            DOWNLOAD_DELAY: 2                        | 1 | did you mean politeness.delay?
            maxPages: 2                              | 1 | did you mean limits.max_pages?
            colour: red                              | 1 | config/crawler.yml lists the keys
            scope:\\n  exclude: '*.pdf'               | 2 | looks like a glob
            User-Agent: x                            | 1 | did you mean user_agent?
            limits:\\n  depth: 2                     | 2 | did you mean limits.max_depth?
            threads: 1\\nthreads: 2                  | 2 | given twice
            threads: 0                               | 1 | from 1 to 10000
            threads: [1]                             | 1 | a single value
            limits:\\n  max_pages: 1.000             | 2 | ambiguous
            politeness:\\n  delay: 2                 | 2 | write 2s or 2ms
            politeness:\\n  delay: 1,5s              | 2 | such as 200ms
            politeness:\\n  delay:2s                 | 1 | a space after the colon
            politeness:\\n\\tdelay: 2s               | 2 | not tabs
            ```yaml\\nthreads: 1\\n```                | 1 | remove the ```
            threads: 1\\nscope:\u00a0\\n  traps: no       | 3 | no-break space
            politeness:\\n\u00a0 delay: 2s           | 2 | no-break space
            limits:\\n  max_body: 20                 | 2 | needs a unit
            scope:\\n  mode: site                    | 2 | [prefix, host, domain, any]
            scope:\\n  exclude:\\n  - a\\n  - '*.pdf' | 4 | not a regular expression
            scope:\\n  exclude: ["\\.pdf"]           | 2 | single quotes
            scope:\\n  exclude: [“a”]                | 2 | curly quotes
            scope:\\n  ignore_params: a, b           | 2 | [a, b]
            dedup:\\n  stripes: 48                   | 2 | power of two
            dedup:\\n  false_positive_rate: 1        | 2 | expected a rate
            fetch:\\n  timeout: 0s                   | 2 | at least 1ms
            fetch:\\n  ca_file: c.yml                | 2 | no PEM certificate
            user_agent: ${NOBODY}                    | 1 | NOBODY is not set
            seeds: [a.test, 'ftp://b.test']          | 1 | not an http(s) URL
            threads: 1\\n---\\nthreads: 2            | 3 | second YAML document
            http://a.test/                           | 1 | goes with -s
            threads: &x [*x]                         | 1 | nested
            """)
    void anErrorGivesFileLineAndRemedy(String yaml, int line, String remedy) {
        assertThatThrownBy(() ->
                        read(yaml.replace("\\n", "\n").replace("\\t", "\t")).settings())
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("c.yml:" + line + ": ")
                .hasMessageContaining(remedy);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "250ms, 250",
        ".5 S, 500",
        "2 minutes, 120000",
        "1h30m, 5400000",
        "1 day, 86400000",
        "PT2M, 120000"
    })
    void durations(String text, long millis) {
        assertThat(Quantities.duration(text)).hasMillis(millis);
    }

    @ParameterizedTest
    @CsvSource({"512B, 512", "100KB, 102400", "1.5 MiB, 1572864", "2m, 2097152", "1GB, 1073741824"})
    void sizes(String text, long bytes) {
        assertThat(Quantities.size(text, 1 << 30)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1000000", "1_000_000", "1,000,000", "1 000 000", "1e6", "1.00E+06", "+1000000"})
    void counts(String text) {
        assertThat(Quantities.count(text, 1, Long.MAX_VALUE)).isEqualTo(1_000_000);
    }

    @Test
    void flagsBeatTheFileAndPathsAreRelativeToIt() throws IOException {
        Settings settings = read("threads: 2\nseeds_file: s.txt\ndedup: {mode: bloom}")
                .set("threads=3")
                .set("user_agent=bot/1 (mail: a@b.test) #1")
                .set("scope.exclude=\\.pdf$")
                .settings();
        assertThat(settings.threads()).isEqualTo(3);
        assertThat(settings.seedsFile()).isEqualTo(folder.resolve("s.txt"));
        assertThat(settings.userAgent()).isEqualTo("bot/1 (mail: a@b.test) #1");
        assertThat(settings.scope().exclude()).hasToString("[\\.pdf$]");
        assertThat(settings.dedup().falsePositiveRate()).isEqualTo(0.000001);
    }

    @Test
    void savedSettingsReadBackTheSame() throws IOException {
        Configuration original = read("scope: {exclude: ['\\d\"é😀', 'null'], ignore_params: []}\nseeds_file: s.txt")
                .seeds(List.of("a.test/${N}"), null)
                .outputDir(folder.resolve("out ${N}"))
                .set("fetch.headers.Authorization=Bearer ${TOKEN}");
        String saved = original.toYaml();
        assertThat(read(saved).settings()).hasToString(original.settings().toString());
        assertThat(read(saved).settings().fetch().headers()).containsEntry("Authorization", "Bearer hunter2");
        assertThat(saved + original.settings()).doesNotContain("hunter2");
    }

    @Test
    void aSecretGivenOutrightIsNotSavedAndMustBeGivenAgain() throws IOException {
        String saved = fresh().set("fetch.headers={X-Api-Key: hunter2, Accept-Language: de}")
                .toYaml();
        assertThat(saved).doesNotContain("hunter2");
        assertThatThrownBy(() -> read(saved).settings()).hasMessageContaining("--set 'fetch.headers.X-Api-Key=");
        assertThat(read(saved)
                        .set("fetch.headers.x-api-key=new")
                        .settings()
                        .fetch()
                        .headers())
                .isEqualTo(Map.of("x-api-key", "new", "Accept-Language", "de"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fetch.headers.X=hunter2\r\nY: z",
                "fetch.headers={Key:hunter2}",
                "fetch.headers=Key: hunter2",
                "threads=${TOKEN}"
            })
    void anErrorShowsNoSecret(String assignment) {
        assertThatThrownBy(() -> fresh().set(assignment).settings())
                .isInstanceOf(ConfigException.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void headersAreTakenAsTypedAndTheirSecretsAreNotSaved() {
        Configuration given = fresh().headers(
                        List.of(
                                "If-Match: \"a: #1\"",
                                "Cookie: a=1",
                                "cookie:b=2",
                                "X-Team: a1b2c3d4e5f6g7",
                                "X-Key: ${TOKEN}",
                                "user-agent: bot/1"),
                        "-H");
        assertThat(given.settings().fetch().headers())
                .isEqualTo(Map.of(
                        "If-Match", "\"a: #1\"", "Cookie", "a=1; b=2", "X-Team", "a1b2c3d4e5f6g7", "X-Key", "hunter2"));
        assertThat(given.settings().userAgent()).isEqualTo("bot/1");
        assertThat(given.toYaml()).contains("${TOKEN}", "#1").doesNotContain("a=1", "a1b2c3", "hunter2");
    }

    @Test
    void aFileThatDropsAPatternSaysSo() throws IOException {
        try (Warnings warnings = new Warnings()) {
            fresh().set("scope.exclude=[/tag/, /admin/]")
                    .read(Files.writeString(folder.resolve("c.yml"), "scope: {exclude: [/tag/]}"));
            assertThat(warnings.text()).contains("scope.exclude no longer has /admin/;");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            /docs/*.html          ; '/docs/.*\\.html'
            /blog/*               ; '/blog/'
            https://*.a.test/     ; 'https://.*\\.a\\.test/'
            /docs/.*html          ;
            /page/\\d*$           ;
            /docs/                ;
            """)
    void aGlobGetsARemarkWithItsRegularExpression(String pattern, String regex) {
        try (Warnings warnings = new Warnings()) {
            Globs.warnOf(fresh().add("scope.include", pattern, "--include")
                    .settings()
                    .scope());
            assertThat(warnings.text()).endsWith(regex == null ? "" : "looks like a glob; write " + regex);
            assertThat(warnings.all()).hasSize(regex == null ? 0 : 1);
        }
    }

    private static Configuration fresh() {
        return new Configuration(ENVIRONMENT);
    }

    private Configuration read(String yaml) throws IOException {
        return fresh().read(Files.writeString(folder.resolve("c.yml"), yaml));
    }

    @ParameterizedTest
    @ValueSource(strings = {"data", "table", "app", "archive", "audit", "changes"})
    void eachExampleIsValidAndHasItsRecipe(String name) throws IOException {
        String file = "config/examples/" + name + ".yml";
        assertThat(fresh().read(Path.of(file)).settings()).isNotEqualTo(fresh().settings());
        assertThat(Path.of("docs/recipes.md")).content().contains(file);
    }
}
