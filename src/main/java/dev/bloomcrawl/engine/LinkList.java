package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.url.WebUrl;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Collects a page's {@code links} field. With a long base that can be far larger than the page, so it is bounded too. */
final class LinkList implements Consumer<WebUrl> {
    private static final long LARGE = 128 << 10;
    private static final long LARGEST = Runtime.getRuntime().maxMemory() / 16;

    private final PageRecord page;
    private final Body body;
    private final Set<String> distinct = new LinkedHashSet<>();
    private long characters;

    LinkList(PageRecord page, Body body) {
        this.page = page;
        this.body = body;
        page.links = distinct;
    }

    @Override
    public void accept(WebUrl link) {
        if (characters > LARGEST) {
            page.truncated = true;
        } else if (distinct.add(link.toString())) {
            characters += link.toString().length();
            if (characters > LARGE) {
                body.awaitMemoryFor(LARGEST);
            }
        }
    }
}
