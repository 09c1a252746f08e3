package dev.bloomcrawl.engine;

import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.model.PageHandler;
import dev.bloomcrawl.url.WebUrl;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a caller plugs into a crawl. Each is called on the workers' threads. */
public record Hooks(
        @Nullable PageHandler pages,
        @Nullable Predicate<Link> links,
        @Nullable Consumer<Attempt> attempts) {
    public static final Hooks NONE = new Hooks(null, null, null);

    /**
     * One request, whether or not it will be made again.
     *
     * @param problem what went wrong, or null
     */
    public record Attempt(WebUrl url, long millis, @Nullable String problem) {}

    public Hooks watchedBy(Consumer<Attempt> watcher) {
        return new Hooks(pages, links, watcher);
    }
}
