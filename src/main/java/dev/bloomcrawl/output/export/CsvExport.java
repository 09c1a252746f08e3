package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.text.Csv;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.site.Omission;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row for each URL, with a column for each plain field and for each of {@code output.extract}; or one row for each item of a
 * field that is a list.
 *
 * @param chosen the columns that the user named, or none for all
 * @param rows the name of that list, or null
 */
public record CsvExport(List<String> chosen, @Nullable String rows) implements TextExport {
    private static final Set<Field> NOT_PLAIN =
            Set.of(Field.LINKS, Field.ANCHORS, Field.FIELDS, Field.METADATA, Field.AUDIT);

    /** These go last, so that no column before them depends on them for its place. */
    private static final List<Field> LAST =
            List.of(Field.STALE, Field.CONTENT_PASS, Field.FILENAME, Field.SCREENSHOT_TRUNCATED, Field.VOLATILE);

    private static final List<String> METADATA =
            List.of("language", "description", "author", "published", "modified", "image", "site_name");

    private interface Column {
        /** Without {@code rows}, the item is the page itself. */
        @Nullable
        Object of(PageRecord page, Object item);
    }

    public CsvExport() {
        this(List.of(), null);
    }

    @Override
    public void check(Source source) {
        columns(source.records().settings().output());
    }

    @Override
    public String write(Source source, Writer out) throws IOException {
        Map<String, Column> columns = columns(source.records().settings().output());
        boolean isOfFields = isOfFields(source.records().settings().output());
        // Without this mark, Excel reads the file in the system's own charset.
        out.write('\ufeff' + Csv.line(columns.keySet().stream()));
        return Figures.count(
                source.forEachPage(page -> omission(page, isOfFields), page -> {
                    PageRecord record = page.record();
                    List<?> items = rows == null
                            ? List.of(record)
                            : record.fields().get(rows) instanceof List<?> list ? list : List.of();
                    for (Object item : items) {
                        out.write(Csv.line(columns.values().stream().map(column -> cellOf(column.of(record, item)))));
                    }
                    return items.size();
                }),
                "row");
    }

    /** A table of what was extracted has each page once, so that its sums are right. Any other lists every URL. */
    private @Nullable Omission omission(SiteEntry page, boolean isOfFields) {
        Omission fromContent = page.omissions().fromContent();
        return isOfFields && fromContent != Omission.NOINDEX ? fromContent : null;
    }

    private boolean isOfFields(Settings.Output settings) {
        return rows != null
                || settings.extract().stream()
                        .map(Settings.Extract::name)
                        .filter(name -> !name.equals("url"))
                        .anyMatch(name -> chosen.contains(name) || chosen.contains("fields." + name));
    }

    private Map<String, Column> columns(Settings.Output settings) {
        Map<String, Column> ofPage = pageColumns(settings);
        Map<String, Column> usual = rows == null ? ofPage : itemColumns(settings, rows);
        if (chosen.isEmpty()) {
            return usual;
        }
        Map<String, Column> all = new LinkedHashMap<>(usual);
        ofPage.forEach(all::putIfAbsent);
        Map<String, Column> columns = new LinkedHashMap<>();
        for (String name : chosen) {
            // Whoever has named a field "title" means that one.
            Column column = rows == null && all.containsKey("fields." + name) && !name.equals("url")
                    ? all.get("fields." + name)
                    : all.get(name);
            if (column == null) {
                throw new ConfigException(
                        "--columns: there is no column " + name + "; they are " + String.join(", ", all.keySet()));
            }
            columns.put(name, column);
        }
        return columns;
    }

    private static Map<String, Column> pageColumns(Settings.Output settings) {
        Map<String, Column> columns = new LinkedHashMap<>();
        Stream.of(Field.values())
                .filter(field -> !LAST.contains(field) && !NOT_PLAIN.contains(field))
                .forEach(field -> columns.put(field.label, (page, item) -> page.get(field)));
        List<String> extracted =
                settings.extract().stream().map(Settings.Extract::name).toList();
        // A field of the user's may have the name of one of ours.
        extracted.forEach(name -> columns.put(
                columns.containsKey(name) ? "fields." + name : name,
                (page, item) -> page.fields().get(name)));
        if (settings.metadata()) {
            METADATA.forEach(name -> columns.put(
                    extracted.contains(name) ? "metadata." + name : name,
                    (page, item) -> page.metadata().get(name)));
        }
        LAST.forEach(field -> columns.put(
                extracted.contains(field.label) ? "page." + field.label : field.label,
                (page, item) -> page.get(field)));
        return columns;
    }

    private static Map<String, Column> itemColumns(Settings.Output settings, String name) {
        List<Settings.Extract> lists = settings.extract().stream()
                .filter(field -> field.all() || !field.fields().isEmpty())
                .toList();
        Settings.Extract list = lists.stream()
                .filter(field -> field.name().equals(name))
                .findAny()
                .orElseThrow(() -> new ConfigException("--rows takes a field of output.extract that has fields or all; "
                        + (lists.isEmpty()
                                ? "this crawl has none"
                                : "those are "
                                        + lists.stream()
                                                .map(Settings.Extract::name)
                                                .collect(Collectors.joining(", ")))));
        Map<String, Column> columns = new LinkedHashMap<>();
        if (list.fields().isEmpty()) {
            columns.put(name, (page, item) -> item);
        }
        list.fields()
                .forEach(field -> columns.put(
                        field.name(), (page, item) -> item instanceof Map<?, ?> row ? row.get(field.name()) : null));
        columns.put(columns.containsKey("page") ? "page.url" : "page", (page, item) -> page.url());
        return columns;
    }

    /** A list's items are the lines of its cell. */
    private static String cellOf(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(CsvExport::cellOf).collect(Collectors.joining("\n"));
        }
        return value instanceof Map
                ? Json.text(value)
                : value instanceof BigDecimal number ? number.toPlainString() : Objects.toString(value, "");
    }
}
