package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.feature.content.ContentStep;
import dev.bloomcrawl.feature.content.MainText;
import dev.bloomcrawl.feature.learn.Gist;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Outcome;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import org.jspecify.annotations.Nullable;

/** Compares each page with the earlier ones, as far as {@code dedup.pages} asks for that. In skip mode a copy's content is dropped. */
public final class CopyStep implements Step {
    private final Settings.PageDedup mode;
    private final Duplicates duplicates;
    private final UrlPolicy policy;
    private final CommitLog log;

    public CopyStep(UrlPolicy policy, CommitLog log) {
        this.policy = policy;
        this.log = log;
        mode = policy.settings.dedup().pages();
        duplicates = new Duplicates(log, policy.pass);
    }

    @Override
    public boolean isOn() {
        return mode != Settings.PageDedup.OFF;
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        PageRecord page = visit.page();
        MainText text = visit.get(ContentStep.MAIN_TEXT);
        if (text == null
                || !page.isGood()
                || page.isTruncated()
                || !visit.entry.kind().hasLine()) {
            // An original that only failed keeps its content, and so its copies.
            if (visit.before != null && page.status() != 304 && !page.isInconclusive()) {
                duplicates.remove(visit.entry.url());
            }
            return Next.proceed(visit);
        }
        String original = originalOf(visit, text);
        if (original != null && isDue(original) && duplicates.startWaiting(visit.entry.url())) {
            // This pass may yet find the original changed or gone, so the copy is fetched again at its end.
            return Next.end(new Outcome.Hold(
                    SkipReason.DUPLICATE, commit -> commit.put(CrawlMetadata.RELEASE_DUE, page.url())));
        }
        if (original != null) {
            visit.set(Field.DUPLICATE_OF, original);
            visit.count(Count.COPIES);
            if (mode == Settings.PageDedup.SKIP) {
                visit.dropContent();
            }
        }
        return Next.proceed(visit);
    }

    private @Nullable String originalOf(Visit visit, MainText text) {
        PageRecord page = visit.page();
        PagePrint print = PagePrint.of(visit.entry.url(), (String) page.get(Field.TITLE), text);
        visit.put(Gist.OF_MAIN_CONTENT, print.gist());
        Fingerprint canonical =
                page.has(Field.CANONICAL) ? fingerprintOf(page.text(Field.CANONICAL)) : visit.fingerprint;
        return duplicates.add(
                visit.entry.url(), print, new Indexing(visit.fingerprint.hex(), canonical.hex(), page.noindex()));
    }

    private boolean isDue(String url) {
        FetchHistory history = policy.pass == 1 ? null : log.history(fingerprintOf(url));
        return history != null && history.due();
    }

    private Fingerprint fingerprintOf(String url) {
        return policy.fingerprint(WebUrl.restore(url), QueuedUrl.Kind.PAGE);
    }
}
