package dev.bloomcrawl.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows by RFC 4180, in which no cell can act as a formula. */
public record Csv(OutputStream out) {
    /** Also after a semicolon, where a spreadsheet of another locale starts a cell. */
    private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[\\s\"]*+[=+@-])");

    public void row(String... cells) {
        try {
            out.write(line(Stream.of(cells)).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a row with its line end. A cell keeps its line feeds, and loses its other control characters. */
    public static String line(Stream<String> cells) {
        return cells.map(Csv::cell).collect(Collectors.joining(",", "", "\r\n"));
    }

    private static String cell(String text) {
        String safe = FORMULA.matcher(text.lines().map(PlainText::oneLine).collect(Collectors.joining("\n")))
                .replaceAll("$0'");
        return safe.chars().noneMatch(c -> "\",;\n".indexOf(c) >= 0) ? safe : '"' + safe.replace("\"", "\"\"") + '"';
    }
}
