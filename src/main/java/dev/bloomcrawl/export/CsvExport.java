package dev.bloomcrawl.export;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.output.Csv;
import dev.bloomcrawl.output.Figures;
import dev.bloomcrawl.site.CurrentPage;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row for each URL, with a column for each plain field and for each of {@code output.extract}. */
public final class CsvExport implements TextExport {
    private static final List<String> PLAIN_FIELDS = List.of(
            "url",
            "depth",
            "referrer",
            "status",
            "error",
            "error_detail",
            "location",
            "content_type",
            "charset",
            "length",
            "truncated",
            "challenge",
            "rendered",
            "render_error",
            "fetched_at",
            "elapsed_ms",
            "attempts",
            "pass",
            "change",
            "title",
            "canonical",
            "noindex",
            "duplicate_of",
            "file",
            "rendered_file",
            "markdown_file",
            "screenshot",
            "text",
            "markdown");
    private static final List<String> METADATA =
            List.of("language", "description", "author", "published", "modified", "image", "site_name");

    @Override
    public String write(Source source, Writer out) throws IOException {
        Settings.Output settings = source.records().settings().output();
        Map<String, Function<CurrentPage, @Nullable Object>> columns = new LinkedHashMap<>();
        PLAIN_FIELDS.forEach(name -> columns.put(name, page -> page.text(name)));
        List<String> extracted =
                settings.extract().stream().map(Settings.Extract::name).toList();
        // A field of the user's may have the name of one of ours.
        extracted.forEach(name -> columns.put(
                PLAIN_FIELDS.contains(name) ? "fields." + name : name,
                page -> page.object("fields").get(name)));
        if (settings.metadata()) {
            METADATA.forEach(name -> columns.put(
                    extracted.contains(name) ? "metadata." + name : name,
                    page -> page.object("metadata").get(name)));
        }
        // These go last, so that no column before them depends on them for its place.
        Stream.of("stale", "content_pass")
                .forEach(
                        name -> columns.put(extracted.contains(name) ? "page." + name : name, page -> page.text(name)));
        out.write(Csv.line(columns.keySet().stream()));
        return Figures.count(
                source.forEachPage(page -> null, page -> {
                    out.write(Csv.line(columns.values().stream().map(column -> cellOf(column.apply(page)))));
                    return 1;
                }),
                "row");
    }

    /** A list's items are the lines of its cell. */
    private static String cellOf(@Nullable Object value) {
        return value instanceof List<?> items
                ? items.stream().map(String::valueOf).collect(Collectors.joining("\n"))
                : Objects.toString(value, "");
    }
}
