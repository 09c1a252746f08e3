package dev.bloomcrawl.base.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsSchemaTest {
    private static final Path SHIPPED = Path.of("config/settings.schema.json");

    private final Schema schema =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(SettingsSchema.json());

    @TempDir
    Path folder;

    SettingsSchemaTest() throws IOException {}

    @Test
    void theShippedSchemaIsThatOfTheSettings() throws IOException {
        if (Boolean.getBoolean("schema.write")) {
            Files.writeString(SHIPPED, SettingsSchema.json());
        }
        assertThat(Files.readString(SHIPPED).equals(SettingsSchema.json()))
                .as("it is current; if not: mvn test -Dtest=SettingsSchemaTest -Dschema.write=true")
                .isTrue();
    }

    @Test
    void everyShippedFileNamesItAndFitsIt() throws IOException {
        Collection<File> files = FileUtils.listFiles(new File("config"), new String[] {"yml"}, true);
        assertThat(files).hasSizeGreaterThan(5);
        for (File file : files) {
            String yaml = Files.readString(file.toPath());
            assertThat(yaml)
                    .startsWith("# yaml-language-server: $schema="
                            + file.toPath()
                                    .getParent()
                                    .relativize(SHIPPED)
                                    .toString()
                                    .replace('\\', '/') + "\n");
            assertThat(schema.validate(yaml, InputFormat.YAML))
                    .as(file.getName())
                    .isEmpty();
        }
        assertThat(schema.validate(new Configuration(Map.of()).toYaml(), InputFormat.YAML))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | threads: "${N}"
            true  | limits: {max_pages: "1,000", max_time: 1h30m, max_body: 1.5MB, max_depth: }
            true  | politeness: {delay: 0, robots: No}
            true  | scope.mode: ANY
            true  | scope: {exclude: /tag/}
            true  | render: {mode: false}
            true  | dedup: {false_positive_rate: 0.1%}
            true  | fetch.headers.Accept: text/html
            true  | fetch: {auth: [{origin: example.org, basic: {username: a, password: "${N}"}}]}
            true  | fetch: {login: {url: example.org/in, fields: {user: a}, signed_in: a.out}}
            true  | output: {extract: {rows: {selector: li, fields: {a: h2, b: {selector: i, type: number}}}}}
            false | thread: 4
            false | threads: many
            false | scope: {mode: everything}
            false | scope.mode: everything
            false | scope: [host]
            false | politeness: {delay: 5}
            false | limits: {max_body: 20}
            false | output: {markdown: maybe}
            false | output: {extract: {rows: {selector: li, fields: {b: {selectr: i}}}}}
            false | fetch: {auth: [{origin: example.org, token: x}]}
            """)
    void itJudgesAFileAsTheProgramDoes(boolean isValid, String yaml) throws IOException {
        Path file = Files.writeString(folder.resolve("settings.yml"), yaml);

        assertThat(catchThrowable(() ->
                                new Configuration(Map.of("N", "7")).read(file).settings())
                        == null)
                .isEqualTo(isValid);
        assertThat(schema.validate(yaml, InputFormat.YAML).isEmpty()).isEqualTo(isValid);
    }
}
