package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.model.PageHandler;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The callbacks that a caller adds to a crawl. Each may be null, and is called on worker threads. */
public record Hooks(
        @Nullable PageHandler pages,
        @Nullable Predicate<Link> links,
        @Nullable Consumer<Attempt> attempts) {
    public static final Hooks NONE = new Hooks(null, null, null);

    public Hooks watchedBy(Consumer<Attempt> watcher) {
        return new Hooks(pages, links, watcher);
    }
}
