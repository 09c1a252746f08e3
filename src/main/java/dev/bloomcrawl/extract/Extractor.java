package dev.bloomcrawl.extract;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.parse.BoundedSelector;
import dev.bloomcrawl.parse.HtmlPage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Takes from pages the text, Markdown and fields that the settings ask for. Thread-safe. */
public final class Extractor {
    private static final Set<String> URL_ATTRIBUTES = Set.of("href", "src", "action", "poster", "cite");

    /**
     * What one page gave. What was not asked for is null.
     *
     * @param fields each a string, or a list of them
     * @param cut a limit left some out
     */
    public record Content(
            @Nullable String text,
            @Nullable String markdown,
            @Nullable Map<String, Object> fields,
            boolean cut) {}

    private final Settings.Output settings;
    private final @Nullable BoundedSelector chosen;
    private final List<BoundedSelector> selectors;

    private Extractor(Settings.Output settings) {
        this.settings = settings;
        String content = settings.content();
        this.chosen = content == null ? null : new BoundedSelector(content);
        this.selectors = settings.extract().stream()
                .map(field -> new BoundedSelector(field.selector()))
                .toList();
    }

    /** Returns null if nothing is asked for. */
    public static @Nullable Extractor of(Settings.Output settings) {
        return settings.text() || settings.markdown() || !settings.extract().isEmpty() ? new Extractor(settings) : null;
    }

    public Content read(HtmlPage page) {
        return page.withTree(tree -> {
            Document document = tree.document();
            CharBudget budget = new CharBudget(page.memory);
            Map<String, Object> fields = selectors.isEmpty() ? null : fieldsOf(page, document, budget);
            MainContent main = settings.text() || settings.markdown() ? MainContent.of(document, chosen) : null;
            String text = main != null && settings.text() ? BlockWriter.write(page, main, false, budget) : null;
            String markdown =
                    main != null && settings.markdown() ? BlockWriter.write(page, main, true, budget) + "\n" : null;
            return new Content(text, markdown, fields, budget.isSpent() || tree.cut());
        });
    }

    private Map<String, Object> fieldsOf(HtmlPage page, Document document, CharBudget budget) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < selectors.size(); i++) {
            Settings.Extract field = settings.extract().get(i);
            String attribute = field.attribute();
            List<String> values = new ArrayList<>();
            for (Element match : selectors.get(i).select(document)) {
                if (budget.isSpent() || (!field.all() && !values.isEmpty())) {
                    break;
                }
                if (attribute == null || match.hasAttr(attribute)) {
                    String value = valueOf(page, match, attribute);
                    budget.spend(value.length() + 3L);
                    values.add(value);
                }
            }
            if (field.all() || !values.isEmpty()) {
                fields.put(field.name(), field.all() ? values : values.get(0));
            }
        }
        return fields;
    }

    private static String valueOf(HtmlPage page, Element match, @Nullable String attribute) {
        if (attribute == null) {
            return match.nameIs("script") || match.nameIs("style")
                    ? (match.data() + match.wholeOwnText()).strip()
                    : match.text();
        }
        String value = match.attr(attribute);
        return URL_ATTRIBUTES.contains(attribute) ? Objects.requireNonNullElse(page.absolute(value), value) : value;
    }
}
