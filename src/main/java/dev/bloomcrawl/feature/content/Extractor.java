package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import dev.bloomcrawl.pipeline.parse.FieldReader;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Takes from pages the text, Markdown and fields that the settings ask for. Thread-safe. */
public final class Extractor {
    /**
     * What one page gave. What was not asked for is null.
     *
     * @param fields each a text, a number or a list
     * @param unreadNumbers by field, the texts that gave no number
     * @param anchors the id that leads to each heading of the Markdown, or the empty string where there is none
     * @param mainText for telling copies
     * @param cut a limit left some out
     */
    public record Content(
            @Nullable String text,
            @Nullable String markdown,
            List<String> anchors,
            @Nullable Map<String, Object> fields,
            Map<String, List<String>> unreadNumbers,
            @Nullable Map<String, Object> metadata,
            @Nullable MainText mainText,
            boolean cut) {}

    private final Settings.Output settings;
    private final @Nullable BoundedSelector chosen;
    private final @Nullable BoundedSelector removed;
    private final List<FieldReader> readers;

    private final boolean comparesPages;

    private Extractor(Settings.Output settings, boolean comparesPages) {
        this.comparesPages = comparesPages;
        this.settings = settings;
        String content = settings.content();
        this.chosen = content == null ? null : new BoundedSelector(content);
        String remove = settings.remove();
        this.removed = remove == null ? null : new BoundedSelector(remove);
        this.readers = settings.extract().stream().map(FieldReader::new).toList();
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
            Map<String, List<String>> unread = new HashMap<>();
            FieldReader.Source source = new FieldReader.Source(
                    page,
                    budget,
                    (path, text) -> unread.computeIfAbsent(path, absent -> new ArrayList<>())
                            .add(text));
            Map<String, Object> fields = readers.isEmpty() ? null : FieldReader.readAll(readers, document, source);
            Map<String, Object> metadata = settings.metadata() ? Metadata.of(page, document, budget) : null;
            if (!settings.text() && !settings.markdown() && !comparesPages) {
                return new Content(
                        null, null, List.of(), fields, unread, metadata, null, budget.isSpent() || tree.cut());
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
                    unread,
                    metadata,
                    details == null ? null : MainTextReader.read(page, roots, details, fields, budget),
                    budget.isSpent() || tree.cut());
        });
    }

    private BlockWriter writer(HtmlPage page, Outline outline, boolean markdown, CharBudget budget) {
        return new BlockWriter(
                new InlineWriter(page, markdown, settings.markdownLinks(), budget), markdown, outline.wrappers, budget);
    }
}
