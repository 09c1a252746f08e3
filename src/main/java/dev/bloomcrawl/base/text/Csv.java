package dev.bloomcrawl.base.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows by RFC 4180, in which no cell can act as a formula. */
public record Csv(OutputStream out) {
    /** What a terminal would obey. Tabs and line ends are text. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\r\\n]]|\\r(?!\\n)");

    private static final Pattern FORMULA = Pattern.compile("[\\s\"]*+[=+@-]");

    /** These start like a formula but compute nothing: a signed number or amount, and a sign alone. */
    private static final Pattern NUMBER =
            Pattern.compile("\\s*+[+-](\\p{Sc}?\\.?\\d[\\d.,\\h]*+([eE][+-]?\\d++)?[%\\p{Sc}]?)?\\s*+");

    /**
     * A spreadsheet of another locale starts a cell after each semicolon. Prose and code have signs there too, so a sign
     * counts only if a call of a function or a program follows it.
     */
    private static final Pattern FORMULA_AFTER_SEMICOLON = Pattern.compile(";(?=\"*+(=|[+@-][^;\\n()|]*+[(|]))");

    public void row(String... cells) {
        try {
            out.write(line(Stream.of(cells)).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a row with its line end. A formula gets a {@code '} in front, and a control character becomes a space. */
    public static String line(Stream<String> cells) {
        return cells.map(Csv::cell).collect(Collectors.joining(",", "", "\r\n"));
    }

    private static String cell(String text) {
        String plain = CONTROL.matcher(PlainText.wellFormed(text)).replaceAll(" ");
        boolean isFormula =
                FORMULA.matcher(plain).lookingAt() && !NUMBER.matcher(plain).matches();
        String safe =
                (isFormula ? "'" : "") + FORMULA_AFTER_SEMICOLON.matcher(plain).replaceAll(";'");
        return safe.chars().noneMatch(c -> "\",;\t\n".indexOf(c) >= 0) ? safe : '"' + safe.replace("\"", "\"\"") + '"';
    }
}
