package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.model.ConfigException;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a command from going on without the callbacks of a crawl's last run. They are code and cannot be saved, so the store
 * records only which there were.
 */
final class RequiredCallbacks {
    /** The store keeps these by name. */
    private enum Callback {
        ON_PAGE("a page callback (onPage), which would never hear the pages of this run"),
        FOLLOW("a link predicate (follow), without which this run would follow the links that it refuses");

        final String description;

        Callback(String description) {
            this.description = description;
        }
    }

    private RequiredCallbacks() {}

    /**
     * Refuses a run that lacks one.
     *
     * @param newPass a pass that follows a finished one needs no page callback, as the program has heard all of that one
     */
    static void check(Store store, Hooks hooks, boolean newPass, CrawlDirectory directory) {
        Set<Callback> missing = recorded(store);
        missing.removeAll(givenBy(hooks));
        if (newPass && isFinished(store)) {
            missing.remove(Callback.ON_PAGE);
        }
        if (!missing.isEmpty() && !hooks.dropsCallbacks()) {
            throw new ConfigException("this crawl last ran with "
                    + missing.stream().map(callback -> callback.description).collect(Collectors.joining(", and "))
                    + "; run the program that started it again (in Java, with resume()), or give its callbacks up with"
                    + " \"bloomcrawl resume " + directory.root() + " --without-callbacks\"");
        }
    }

    /** Records this run's callbacks, before it fetches anything. */
    static void save(Store store, Hooks hooks) {
        Set<Callback> given = givenBy(hooks);
        if (!given.equals(recorded(store))) {
            Commit commit = new Commit(store.totals());
            commit.put(
                    CrawlMetadata.CALLBACKS, given.stream().map(Callback::name).collect(Collectors.joining(" ")));
            store.write(commit);
        }
    }

    private static boolean isFinished(Store store) {
        return StopReason.FINISHED.name().equals(store.metadata(CrawlMetadata.ENDING))
                && store.totals().queued() == 0;
    }

    private static Set<Callback> recorded(Store store) {
        String names = Objects.requireNonNullElse(store.metadata(CrawlMetadata.CALLBACKS), "");
        return Stream.of(Callback.values())
                .filter(callback -> names.contains(callback.name()))
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Callback.class)));
    }

    private static Set<Callback> givenBy(Hooks hooks) {
        Set<Callback> given = EnumSet.noneOf(Callback.class);
        if (hooks.pages() != null) {
            given.add(Callback.ON_PAGE);
        }
        if (hooks.links() != null) {
            given.add(Callback.FOLLOW);
        }
        return given;
    }
}
