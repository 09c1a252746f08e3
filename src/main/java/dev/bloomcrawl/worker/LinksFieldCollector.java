package dev.bloomcrawl.worker;

import dev.bloomcrawl.extract.CharBudget;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.system.PageMemory;
import dev.bloomcrawl.url.WebUrl;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Collects the {@code links} field of a page's line. Resolved links can be far larger than their page, so they count
 * against its memory.
 */
final class LinksFieldCollector implements Consumer<WebUrl> {
    /** The string and the set's entry, counted as characters. */
    private static final int OVERHEAD = 8;

    private final PageRecord page;
    private final CharBudget budget;
    private final Set<String> distinct = new LinkedHashSet<>();

    LinksFieldCollector(PageRecord page, PageMemory.Claim memory) {
        this.page = page;
        this.budget = new CharBudget(memory);
        page.links = distinct;
    }

    @Override
    public void accept(WebUrl link) {
        if (budget.isSpent()) {
            page.truncated = true;
        } else if (distinct.add(link.toString())) {
            budget.spend(OVERHEAD + link.toString().length());
        }
    }
}
