package dev.bloomcrawl.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.output.PlainText;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rows by RFC 4180, in which no cell can act as a formula. */
record Csv(OutputStream out) {
    /** Also after a semicolon, where a spreadsheet of another locale starts a cell. */
    private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[ \"]*+[=+@-])");

    void row(String... cells) {
        try {
            out.write(Stream.of(cells)
                    .map(Csv::cell)
                    .collect(joining(",", "", "\r\n"))
                    .getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String cell(String text) {
        String safe = FORMULA.matcher(PlainText.oneLine(text)).replaceAll("$1'");
        return safe.matches("[^\",;]*") ? safe : '"' + safe.replace("\"", "\"\"") + '"';
    }
}
