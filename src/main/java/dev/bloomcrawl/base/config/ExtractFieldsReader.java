package dev.bloomcrawl.base.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jsoup.select.Selector;

/** Reads {@code output.extract}. */
final class ExtractFieldsReader {
    private static final String EXAMPLE = "{selector: a.next, attribute: href, all: true}";

    private ExtractFieldsReader() {}

    static List<Settings.Extract> read(Value value, Converter converter) {
        List<Settings.Extract> extracts = new ArrayList<>();
        Converter.entriesOf(SettingKey.EXTRACT.path, value, "{heading: h1}").forEach((name, field) -> {
            String path = SettingKey.EXTRACT.path + "." + name;
            Map<String, Value> parts = field.value() instanceof Value.Text
                    ? Map.of("selector", field.value())
                    : Converter.fieldsOf(path, field.value(), EXAMPLE, "selector", "attribute", "all");
            Value selector = parts.get("selector");
            if (selector == null) {
                throw field.place().error(path + ": expected a CSS selector; put one that starts with # in quotes");
            }
            Value attribute = parts.get("attribute");
            Value all = parts.get("all");
            extracts.add(new Settings.Extract(
                    name,
                    converter.convert(path, selector, true, ExtractFieldsReader::selector),
                    attribute == null ? null : converter.convert(path + ".attribute", attribute, true, text -> text),
                    all != null && converter.convert(path + ".all", all, true, Converter::flag)));
        });
        return List.copyOf(extracts);
    }

    static String selector(String text) {
        try {
            Selector.evaluatorOf(text);
            return text;
        } catch (IllegalStateException | IllegalArgumentException e) {
            throw new IllegalArgumentException("not a CSS selector: " + e.getMessage(), e);
        }
    }
}
