package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.pipeline.parse.Assets;
import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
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
    private static final Set<String> LINK_ATTRIBUTES = Set.of("href", "action");
    private static final Set<String> SOURCE_ATTRIBUTES = Set.of("src", "poster", "cite");

    /**
     * What one page gave. What was not asked for is null.
     *
     * @param fields each a string, or a list of them
     * @param anchors the id that leads to each heading of the Markdown, or the empty string where there is none
     * @param mainText for telling copies
     * @param cut a limit left some out
     */
    public record Content(
            @Nullable String text,
            @Nullable String markdown,
            List<String> anchors,
            @Nullable Map<String, Object> fields,
            @Nullable Map<String, Object> metadata,
            @Nullable MainText mainText,
            boolean cut) {}

    private final Settings.Output settings;
    private final @Nullable BoundedSelector chosen;
    private final @Nullable BoundedSelector removed;
    private final List<BoundedSelector> selectors;

    private final boolean comparesPages;

    private Extractor(Settings.Output settings, boolean comparesPages) {
        this.comparesPages = comparesPages;
        this.settings = settings;
        String content = settings.content();
        this.chosen = content == null ? null : new BoundedSelector(content);
        String remove = settings.remove();
        this.removed = remove == null ? null : new BoundedSelector(remove);
        this.selectors = settings.extract().stream()
                .map(field -> new BoundedSelector(field.selector()))
                .toList();
    }

    /** Returns null if nothing is asked for. */
    public static @Nullable Extractor of(Settings all) {
        boolean comparesPages = all.dedup().pages() != Settings.PageDedup.OFF;
        return all.output().keepsContent() || all.output().metadata() || comparesPages
                ? new Extractor(all.output(), comparesPages)
                : null;
    }

    public Content read(HtmlPage page) {
        return page.withTreeToPrune(tree -> {
            Document document = tree.document();
            CharBudget budget = new CharBudget(page.memory);
            Map<String, Object> fields = selectors.isEmpty() ? null : fieldsOf(page, document, budget);
            Map<String, Object> metadata = settings.metadata() ? Metadata.of(page, document, budget) : null;
            if (!settings.text() && !settings.markdown() && !comparesPages) {
                return new Content(null, null, List.of(), fields, metadata, null, budget.isSpent() || tree.cut());
            }
            // From here on the tree is pruned, so all else is taken from it first.
            if (removed != null) {
                removed.select(document).forEach(Element::remove);
            }
            Outline outline = Outline.of(document);
            List<Element> selected = MainContent.selected(outline, chosen);
            Details details =
                    comparesPages ? Details.of(page, selected.isEmpty() ? List.of(document) : selected) : null;
            List<Element> roots = MainContent.prune(outline, selected);
            String text = settings.text() ? writer(page, outline, false, budget).write(roots) : null;
            BlockWriter markdown = writer(page, outline, true, budget);
            return new Content(
                    text,
                    settings.markdown() ? markdown.write(roots) + "\n" : null,
                    markdown.anchors,
                    fields,
                    metadata,
                    details == null ? null : MainTextReader.read(page, roots, details, fields, budget),
                    budget.isSpent() || tree.cut());
        });
    }

    private BlockWriter writer(HtmlPage page, Outline outline, boolean markdown, CharBudget budget) {
        return new BlockWriter(
                new InlineWriter(page, markdown, settings.markdownLinks(), budget), markdown, outline.wrappers, budget);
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
        // An empty link or action leads to the page itself, but an empty source names nothing.
        boolean isUrl = LINK_ATTRIBUTES.contains(attribute)
                || (SOURCE_ATTRIBUTES.contains(attribute) && Assets.namesAFile(value));
        return isUrl ? Objects.requireNonNullElse(page.absolute(value), value) : value;
    }
}
