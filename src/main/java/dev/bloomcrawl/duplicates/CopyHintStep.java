package dev.bloomcrawl.duplicates;

import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.worker.Next;
import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.worker.Step;
import dev.bloomcrawl.worker.Visit;

/** In a crawl that does not compare pages, samples their texts so that the summary can suggest it. */
public record CopyHintStep(Settings settings, CopyAlarm alarm) implements Step {
    @Override
    public boolean isOn() {
        return settings.dedup().pages() == Settings.PageDedup.OFF;
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        HtmlPage html = visit.isGoodPage() && visit.rendered() == null ? visit.html() : null;
        if (html != null) {
            alarm.page(html::textHash);
        }
        return Next.proceed(visit);
    }
}
