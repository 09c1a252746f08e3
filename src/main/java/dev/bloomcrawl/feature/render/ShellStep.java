package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.parse.HtmlPage;

/** In a crawl that does not render, counts the pages whose HTML shows that only a browser could read them in full. */
public record ShellStep(Settings settings) implements Step {
    @Override
    public boolean isOn() {
        return !settings.render().isOn();
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        HtmlPage html = visit.isGoodPage() ? visit.html() : null;
        if (html != null && (html.looksLikeShell() || html.offersMore())) {
            visit.addGap(Gap.SHELL);
        }
        return Next.proceed(visit);
    }
}
