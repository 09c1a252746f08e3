package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.pipeline.parse.TreeNeed;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A queued URL that a worker is about to ask for.
 *
 * @param own it is one of the crawl's own pages, and not just embedded or checked
 * @param before what an earlier pass got for it, or null
 * @param bodies says whether its body is downloaded
 * @param treeNeed says what the steps will need of its tree
 */
public record PageRequest(
        Lease lease,
        boolean own,
        @Nullable FetchHistory before,
        BodyRule bodies,
        Function<Visit, TreeNeed> treeNeed,
        boolean mayBeConditional) {
    /** Returns the same request, for which a 304 will not do. */
    public PageRequest unconditional() {
        return new PageRequest(lease, own, before, bodies, treeNeed, false);
    }
}
