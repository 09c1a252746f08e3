package dev.bloomcrawl.render;

import dev.bloomcrawl.store.Gap;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.worker.Next;
import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.worker.Step;
import dev.bloomcrawl.worker.Visit;

/** In a crawl that does not render, counts the pages that only a browser could read. */
public record ShellStep(Settings settings) implements Step {
    @Override
    public boolean isOn() {
        return !settings.render().isOn();
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        HtmlPage html = visit.isGoodPage() ? visit.html() : null;
        if (html != null && html.looksLikeShell()) {
            visit.addGap(Gap.SHELL);
        }
        return Next.proceed(visit);
    }
}
