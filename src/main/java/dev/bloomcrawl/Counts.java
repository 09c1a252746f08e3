package dev.bloomcrawl;

import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.model.Statistics;

record Counts(long pages, long queued, long errors, long duplicates, long bytes) implements Statistics {
    static Counts of(Totals totals) {
        return new Counts(
                totals.get(Count.PAGES),
                totals.queued(),
                totals.get(Count.ERRORS),
                totals.get(Count.DUPLICATES),
                totals.get(Count.BODY_BYTES));
    }
}
