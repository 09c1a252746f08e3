package dev.bloomcrawl.base.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                "-12.5",
                "+3",
                "-.5",
                "-1,234.50",
                "-1 234,5",
                "+1.5e-3",
                "-4%",
                "-$5",
                "-5 €",
                " -1",
                "a=b",
                "cold; -5 degrees",
                "1;-2;+3",
                "for(i=0;i<n;++i) {\n\tmoor(i);\n}\n",
                "one\r\ntwo",
                "say \"a, b\"",
                "list\n- item (one)",
                "\u2067שלום\u2069"
            })
    void whatIsNoFormulaComesBackAsItWas(String text) {
        assertThat(readBack(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "=1+1",
                "=1",
                "+cmd(1)",
                "-2+cmd(1)",
                "-2+3",
                "@SUM(1)",
                "\t=1",
                "\r\n=1",
                " \"=1",
                "-1\n+2",
                "-A1",
                "-e1"
            })
    void aFormulaIsMarkedAsText(String formula) {
        assertThat(readBack(formula)).isEqualTo("'" + formula);
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "\"=A1", "@SUM(1)", "-2+cmd|' /C calc'!A0", "+HYPERLINK(A1)"})
    void soIsOneThatASpreadsheetWouldFindBySplittingAtSemicolons(String formula) {
        assertThat(readBack("a;" + formula)).isEqualTo("a;'" + formula);
    }

    @Test
    void whatATerminalWouldObeyBecomesASpaceAndHidesNoFormula() {
        assertThat(readBack("\0=1\033[2J\rx")).isEqualTo("' =1 [2J x");
    }

    private static String readBack(String text) {
        String cell = Csv.line(Stream.of(text)).replaceFirst("\r\n\\z", "");
        if (cell.startsWith("\"")) {
            return cell.substring(1, cell.length() - 1).replace("\"\"", "\"");
        }
        assertThat(cell).doesNotContainPattern("[\",;\t\r\n]");
        return cell;
    }
}
