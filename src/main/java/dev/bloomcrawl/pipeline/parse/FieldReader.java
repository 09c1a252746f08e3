package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.base.text.Numbers;
import dev.bloomcrawl.base.url.BoundedRegex;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Takes one field of {@code output.extract} from pages. Thread-safe. */
public final class FieldReader {
    private static final Set<String> LINK_ATTRIBUTES = Set.of("href", "action");
    private static final Set<String> SOURCE_ATTRIBUTES = Set.of("src", "poster", "cite");

    /**
     * The page that is being read.
     *
     * @param unreadNumbers hears a field's path, and a text of it that gave no number
     */
    public record Source(HtmlPage page, CharBudget budget, BiConsumer<String, String> unreadNumbers) {}

    private final Settings.Extract field;
    private final String path;
    private final @Nullable BoundedSelector selector;
    private final List<FieldReader> inner;

    public FieldReader(Settings.Extract field) {
        this(field, field.name());
    }

    private FieldReader(Settings.Extract field, String path) {
        this.field = field;
        this.path = path;
        this.selector = field.selector().isEmpty() ? null : new BoundedSelector(field.selector());
        this.inner = field.fields().stream()
                .map(each -> new FieldReader(each, path + "." + each.name()))
                .toList();
    }

    /** Returns the fields that an element has. A list is there even if it is empty. */
    public static Map<String, Object> readAll(List<FieldReader> readers, Element root, Source source) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (FieldReader reader : readers) {
            boolean isList = reader.field.all() || !reader.inner.isEmpty();
            List<Object> values = reader.valuesIn(root, source, isList ? Integer.MAX_VALUE : 1);
            if (isList || !values.isEmpty()) {
                fields.put(reader.field.name(), isList ? values : values.get(0));
            }
        }
        return fields;
    }

    /** Returns the first values, each a text, a number or a row. */
    public List<Object> valuesIn(Element root, Source source, int most) {
        List<Object> values = new ArrayList<>();
        int taken = 0;
        for (Element match : selector == null ? List.of(root) : selector.select(root)) {
            if (source.budget().isSpent() || taken == most) {
                break;
            }
            if (!inner.isEmpty()) {
                Map<String, Object> row = readAll(inner, match, source);
                // A table's heading often matches too, and has none of the fields.
                if (row.values().stream().anyMatch(value -> !value.equals(List.of()))) {
                    source.budget().spend(20L * inner.size());
                    values.add(row);
                    taken++;
                }
                continue;
            }
            String text = textOf(match, source.page());
            if (text != null) {
                source.budget().spend(text.length() + 3L);
                Object value = field.isNumber() ? Numbers.in(text) : text;
                if (value != null) {
                    values.add(value);
                } else if (!text.isBlank()) {
                    source.unreadNumbers().accept(path, text);
                }
                taken++;
            }
        }
        return values;
    }

    /** Returns null if the element lacks the attribute, or the regular expression is not found. */
    private @Nullable String textOf(Element match, HtmlPage page) {
        String attribute = field.attribute();
        if (attribute != null && !match.hasAttr(attribute)) {
            return null;
        }
        String text = valueOf(page, match, attribute);
        Pattern regex = field.regex();
        return regex == null ? text : BoundedRegex.firstGroup(regex, text);
    }

    /** Returns an element's text or attribute. A URL is made absolute. */
    public static String valueOf(HtmlPage page, Element match, @Nullable String attribute) {
        if (attribute == null) {
            return match.nameIs("script") || match.nameIs("style")
                    ? (match.data() + match.wholeOwnText()).strip()
                    : match.text();
        }
        String value = match.attr(attribute);
        // An empty link or action leads to the page itself, but an empty source names nothing.
        boolean isUrl = LINK_ATTRIBUTES.contains(attribute)
                || (SOURCE_ATTRIBUTES.contains(attribute) && Assets.namesAFile(value));
        return isUrl ? Objects.requireNonNullElse(page.absolute(value), value) : value;
    }
}
