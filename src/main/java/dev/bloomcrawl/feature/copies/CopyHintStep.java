package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.parse.HtmlPage;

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
