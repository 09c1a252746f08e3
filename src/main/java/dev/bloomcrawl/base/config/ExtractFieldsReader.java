package dev.bloomcrawl.base.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.select.Selector;

/** Reads {@code output.extract}. */
final class ExtractFieldsReader {
    private static final String EXAMPLE = "{selector: a.next, attribute: href, all: true}";

    /** Scrapy's endings for a selector, which say what our keys say. */
    private static final Pattern ENDING = Pattern.compile("(?s)(.*?)\\s*::(?:text|attr\\(([\\w:-]+)\\))");

    private static final Pattern QUOTED = Pattern.compile("\\[[^]]*]|\\([^)]*\\)");

    private ExtractFieldsReader() {}

    static List<Settings.Extract> read(Value value, Converter converter) {
        return read(SettingKey.EXTRACT.path, value, false, converter);
    }

    private static List<Settings.Extract> read(String parent, Value value, boolean isInner, Converter converter) {
        List<Settings.Extract> extracts = new ArrayList<>();
        Converter.entriesOf(parent, value, "{heading: h1}").forEach((name, field) -> {
            String path = parent + "." + name;
            Map<String, Value> parts = field.value() instanceof Value.Text
                    ? Map.of("selector", field.value())
                    : Converter.fieldsOf(
                            path, field.value(), EXAMPLE, "selector", "attribute", "all", "regex", "type", "fields");
            Value given = parts.get("selector");
            // Inside a row, a field with no selector is about the row's own element.
            boolean meansTheRow = isInner
                    && !parts.isEmpty()
                    && !(field.value() instanceof Value.Fields all
                            && all.fields().containsKey("selector"));
            if (given == null && !meansTheRow) {
                throw field.place().error(path + ": expected a CSS selector; put one that starts with # in quotes");
            }
            String written = given == null
                    ? ""
                    : converter.convert(path, given, true, text -> {
                        selector(withoutEnding(text));
                        return text;
                    });
            Matcher ending = ENDING.matcher(written);
            Value attribute = parts.get("attribute");
            Value all = parts.get("all");
            Value regex = parts.get("regex");
            Value type = parts.get("type");
            Value fields = parts.get("fields");
            if (fields != null && (attribute != null || regex != null || type != null)) {
                throw field.place()
                        .error(path
                                + ": with fields, each match is a row; put attribute, regex and type on its fields");
            }
            extracts.add(new Settings.Extract(
                    name,
                    withoutEnding(written),
                    attribute != null
                            ? converter.convert(path + ".attribute", attribute, true, text -> text)
                            : ending.matches() ? ending.group(2) : null,
                    all != null && converter.convert(path + ".all", all, true, Converter::flag),
                    regex == null ? null : converter.convert(path + ".regex", regex, true, Quantities::pattern),
                    type != null && converter.convert(path + ".type", type, true, ExtractFieldsReader::isNumber),
                    fields == null ? List.of() : read(path + ".fields", fields, true, converter)));
        });
        return List.copyOf(extracts);
    }

    static String selector(String text) {
        if (text.matches("(?s)\\(?\\.?/.*")) {
            throw new IllegalArgumentException("that is XPath; give a CSS selector, as in div.price > span");
        }
        if (QUOTED.matcher(text).replaceAll("").contains("::")) {
            throw new IllegalArgumentException(
                    "a selector names elements, so it has no ::; for a field, use the key attribute");
        }
        try {
            Selector.evaluatorOf(text);
            return text;
        } catch (IllegalStateException | IllegalArgumentException e) {
            throw new IllegalArgumentException("not a CSS selector: " + e.getMessage(), e);
        }
    }

    private static String withoutEnding(String selector) {
        Matcher ending = ENDING.matcher(selector);
        return ending.matches() ? ending.group(1) : selector;
    }

    private static boolean isNumber(String type) {
        if (!type.matches("(?i)text|number")) {
            throw new IllegalArgumentException("expected text or number");
        }
        return type.equalsIgnoreCase("number");
    }
}
