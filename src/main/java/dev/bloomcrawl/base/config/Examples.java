package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.model.ConfigException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The file that {@code learn} takes: for each of a few URLs, the names of fields and their values as the page shows them. */
public final class Examples {
    private static final String FORM = "https://example.org/page: {name: Tide table, price: \"$9.50\"}";

    /**
     * One page's examples.
     *
     * @param place its file and line, for messages
     */
    public record Page(String place, WebUrl url, Map<String, Field> fields) {}

    /** What one field holds on one page. It is a list if it was written as one. */
    public record Field(String place, List<String> values, boolean isList) {}

    private Examples() {}

    public static List<Page> read(Path file) {
        List<Page> pages = new ArrayList<>();
        Value document = Yaml.parse(file, TextFiles.readAll(file));
        Converter.entriesOf("examples", document, FORM).forEach((url, page) -> {
            Map<String, Field> fields = new LinkedHashMap<>();
            WebUrl address = Configuration.seed(url, page.place().name());
            Converter.entriesOf(url, page.value(), FORM).forEach((name, field) -> {
                List<String> values = Converter.itemsOf(field.value()).stream()
                        .map(item -> item instanceof Value.Text text ? text.text() : "")
                        .toList();
                if (values.isEmpty() || values.stream().anyMatch(String::isBlank)) {
                    throw field.place()
                            .error(name + ": expected a text or a list of texts; quote one that holds : or #");
                }
                fields.put(name, new Field(field.place().name(), values, field.value() instanceof Value.Items));
            });
            pages.add(new Page(page.place().name(), address, fields));
        });
        if (pages.stream().allMatch(page -> page.fields().isEmpty())) {
            throw new ConfigException(file + " has no example; it should have lines such as " + FORM);
        }
        return pages;
    }
}
