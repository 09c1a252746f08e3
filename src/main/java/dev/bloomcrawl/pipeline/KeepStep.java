package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.store.Gap;

/** Keeps the content of a page that {@code scope.keep} does not match out of the outputs. Its links are still followed. */
public record KeepStep(Settings settings) implements Step {
    @Override
    public boolean isOn() {
        return !settings.scope().keep().isEmpty();
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        if (visit.hasContent() && !visit.entry.kind().isEmbedded() && !visit.isWanted()) {
            visit.dropContent();
            visit.addGap(Gap.NOT_KEPT);
        }
        return Next.proceed(visit);
    }
}
