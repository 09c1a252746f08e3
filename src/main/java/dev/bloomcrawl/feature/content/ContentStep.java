package dev.bloomcrawl.feature.content;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.TreeNeed;
import org.jspecify.annotations.Nullable;

/** Takes a page's text, Markdown, metadata and fields. It prunes the tree, so it is the last step to read that. */
public final class ContentStep implements Step {
    /** The main content, for telling copies. It is there only if pages are compared. */
    public static final Visit.Key<MainText> MAIN_TEXT = new Visit.Key<>("main text");

    private final @Nullable Extractor extractor;

    private final FieldWatch fields;

    public ContentStep(Settings settings, Shard shard) {
        fields = new FieldWatch(settings.output().extract(), shard.store, shard.log);
        extractor = Extractor.of(settings);
    }

    @Override
    public boolean isOn() {
        return extractor != null;
    }

    @Override
    public TreeNeed treeNeed(Visit visit) {
        return visit.hasContent() && visit.isWanted() ? TreeNeed.PLAIN : TreeNeed.NONE;
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        HtmlPage html = visit.hasContent() && visit.isWanted() ? visit.html() : null;
        Extractor.Content content = html == null
                ? null
                : visit.guarded(() -> requireNonNull(extractor).read(html));
        if (content != null) {
            visit.set(Field.TEXT, content.text());
            visit.set(Field.MARKDOWN, content.markdown());
            visit.set(Field.ANCHORS, content.anchors().stream().allMatch(String::isEmpty) ? null : content.anchors());
            visit.set(Field.FIELDS, content.fields());
            visit.set(Field.METADATA, content.metadata());
            visit.put(MAIN_TEXT, content.mainText());
            if (content.fields() != null
                    && visit.entry.kind().hasLine()
                    && visit.page().renderError() == null) {
                fields.count(visit, content.fields(), content.unreadNumbers());
            }
            if (content.cut()) {
                visit.markTooLarge();
            }
        }
        return Next.proceed(visit);
    }
}
