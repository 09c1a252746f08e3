package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import org.apache.commons.io.function.Uncheck;

/** Takes the text and Markdown of a PDF, a text file or a Markdown file, for {@code output.documents}. */
public record DocumentStep(Settings settings, PdfReader pdfs) implements Step {
    @Override
    public boolean isOn() {
        return settings.output().documents();
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        FetchResult response = visit.response;
        if (visit.isGoodPage()
                && visit.isWanted()
                && visit.html() == null
                && !visit.page().has(Field.ERROR)
                && response.isDownloaded()
                && ContentKind.isDocument(
                        response.contentType(), response.body().start())) {
            Documents documents =
                    new Documents(settings.output(), settings.dedup().pages() != Settings.PageDedup.OFF, pdfs);
            keep(visit, Uncheck.get(() -> documents.read(visit.entry.url(), response.contentType(), response.body())));
        }
        return Next.proceed(visit);
    }

    private static void keep(Visit visit, Documents.Content content) {
        visit.set(Field.TITLE, content.title());
        visit.set(Field.TEXT, content.text());
        visit.set(Field.MARKDOWN, content.markdown());
        visit.put(ContentStep.MAIN_TEXT, content.mainText());
        if (content.error() != null) {
            visit.fail(
                    FetchError.DECODE,
                    content.error() + (visit.response.isTruncated() ? "; it was cut at limits.max_body" : ""));
        }
        if (content.cut()) {
            visit.markTooLarge();
        }
        PageRecord page = visit.page();
        if (page.hasText()
                && page.text().isBlank()
                && page.markdown().isBlank()
                && ContentKind.isPdf(visit.response.body().start())) {
            visit.addGap(Gap.NO_TEXT);
        }
    }
}
