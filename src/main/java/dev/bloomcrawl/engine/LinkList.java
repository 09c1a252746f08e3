package dev.bloomcrawl.engine;

import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.Allowance;
import dev.bloomcrawl.system.PageMemory;
import dev.bloomcrawl.url.WebUrl;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Collects a page's {@code links} field. With a long base it can be far larger than the page, so it is paid for. */
final class LinkList implements Consumer<WebUrl> {
    /** The string and the set's entry, counted as characters. */
    private static final int OVERHEAD = 8;

    private final PageRecord page;
    private final Allowance allowance;
    private final Set<String> distinct = new LinkedHashSet<>();

    LinkList(PageRecord page, PageMemory.Claim memory) {
        this.page = page;
        this.allowance = new Allowance(memory);
        page.links = distinct;
    }

    @Override
    public void accept(WebUrl link) {
        if (allowance.isSpent()) {
            page.truncated = true;
        } else if (distinct.add(link.toString())) {
            allowance.spend(OVERHEAD + link.toString().length());
        }
    }
}
