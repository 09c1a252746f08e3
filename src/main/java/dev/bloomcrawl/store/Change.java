package dev.bloomcrawl.store;

import dev.bloomcrawl.store.Totals.Count;
import java.util.Locale;

/** How a URL's answer compares with its last line. The store keeps these by name. */
public enum Change {
    NEW(Count.PAGES_NEW),
    CHANGED(Count.PAGES_CHANGED),
    SAME(Count.PAGES_SAME),
    GONE(Count.PAGES_GONE);

    public final Count count;

    Change(Count count) {
        this.count = count;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
