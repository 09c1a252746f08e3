package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.fetch.FolderSite;
import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.model.PageHandler;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a caller adds to a crawl. Each may be null, and is called on worker threads.
 *
 * @param folder answers for one host, in place of the network
 * @param dropsCallbacks the run may lack callbacks that the last one had, because its caller chose so
 */
public record Hooks(
        @Nullable PageHandler pages,
        @Nullable Predicate<Link> links,
        @Nullable Consumer<Attempt> attempts,
        @Nullable FolderSite folder,
        boolean dropsCallbacks) {
    public static final Hooks NONE = new Hooks(null, null, null, null, false);
    public static final Hooks WITHOUT_CALLBACKS = new Hooks(null, null);

    /** For a program, which chooses its callbacks anew for each run. */
    public Hooks(@Nullable PageHandler pages, @Nullable Predicate<Link> links) {
        this(pages, links, null, null, true);
    }

    boolean isLocal(String host) {
        return folder != null && folder.answersFor(host);
    }

    public Hooks watchedBy(Consumer<Attempt> watcher) {
        return new Hooks(pages, links, watcher, folder, dropsCallbacks);
    }
}
