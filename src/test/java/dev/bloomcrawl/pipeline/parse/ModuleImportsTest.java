package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModuleImportsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "import 'a'",
                "\ufeffimport a, {b as c} from\"a\"",
                "import * as x from /* 'no' */ 'a' with {type: 'json'}",
                "export{a as default}from'a';export const from = 'no'",
                "x = await import( // 'no'\n `a`, {})",
                "x = [...import('a')]",
                "import('no' + x); import(`no${x}`); x.import('no'); reimport('no'); Array.from('no'); import.meta.url; import('a')",
                "// import 'no'\n/* import 'no' **/ x = \"import 'no' \\\" \"; import 'a'",
                "x = `import 'no' ${ {y: `${import('a')}`} } import 'no'`",
                "x = /import 'no' [/'] \\/ `/g; import 'a'",
                "function f() { return /'/ } import 'a'",
                "x = a / 2, y = (b) / 3, z = c[0] / 4, i++ / 5, u = x.in / 6; import 'a'",
                "if (x) /'/.test(y)\nimport 'a'"
            })
    void onlyTrueImportsAreFound(String source) {
        assertThat(importsOf(source)).containsExactly("a");
    }

    @Test
    void brokenSourceEnds() {
        String source = "import a from './a.js'; x = `${ /[/]/ }\\`` /* c */ // d\nimport('./b.js') \\";
        for (int length = 0; length <= source.length(); length++) {
            assertThat(importsOf(source.substring(0, length))).isSubsetOf("./a.js", "./b.js");
        }
        assertThat(importsOf("`${".repeat(100_000))).isEmpty();
    }

    private static List<String> importsOf(String source) {
        List<String> found = new ArrayList<>();
        ModuleImports.scan(ByteBuffer.wrap(source.getBytes(UTF_8)), found::add);
        return found;
    }
}
