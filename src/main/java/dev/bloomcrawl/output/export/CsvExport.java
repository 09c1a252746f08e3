package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.text.Csv;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row for each URL, with a column for each plain field and for each of {@code output.extract}. */
public final class CsvExport implements TextExport {
    private static final Set<Field> NOT_PLAIN =
            Set.of(Field.LINKS, Field.ANCHORS, Field.FIELDS, Field.METADATA, Field.AUDIT);
    private static final List<String> METADATA =
            List.of("language", "description", "author", "published", "modified", "image", "site_name");

    @Override
    public String write(Source source, Writer out) throws IOException {
        Settings.Output settings = source.records().settings().output();
        Map<String, Function<PageRecord, @Nullable Object>> columns = new LinkedHashMap<>();
        Stream.of(Field.values())
                .filter(field ->
                        field.kind != Field.Kind.EXPORT && field != Field.FILENAME && !NOT_PLAIN.contains(field))
                .forEach(field -> columns.put(field.label, page -> page.get(field)));
        List<String> extracted =
                settings.extract().stream().map(Settings.Extract::name).toList();
        // A field of the user's may have the name of one of ours.
        extracted.forEach(name -> columns.put(
                columns.containsKey(name) ? "fields." + name : name,
                page -> page.fields().get(name)));
        if (settings.metadata()) {
            METADATA.forEach(name -> columns.put(
                    extracted.contains(name) ? "metadata." + name : name,
                    page -> page.metadata().get(name)));
        }
        // These go last, so that no column before them depends on them for its place.
        Stream.of(Field.STALE, Field.CONTENT_PASS, Field.FILENAME)
                .forEach(field -> columns.put(
                        extracted.contains(field.label) ? "page." + field.label : field.label,
                        page -> page.get(field)));
        out.write(Csv.line(columns.keySet().stream()));
        return Figures.count(
                source.forEachPage(page -> null, page -> {
                    out.write(Csv.line(columns.values().stream().map(column -> cellOf(column.apply(page.record())))));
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
