package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.pipeline.parse.TreeNeed;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is taken from a page, or decided about it. The steps run in the order of their list, on every final
 * answer. Each adds fields to the page, and what else it has to the page's commit. Thread-safe.
 */
public interface Step {
    /** Returns whether the settings ask for it. If not, it is never called. */
    default boolean isOn() {
        return true;
    }

    /** Says whether it will read the page's tree. The tree is then built once, for all steps. */
    default TreeNeed treeNeed(Visit visit) {
        return TreeNeed.NONE;
    }

    /** Returns what ends a lease before its request, or null. A URL that an earlier pass fetched is always asked for. */
    default @Nullable Outcome beforeRequest(QueuedUrl entry) {
        return null;
    }

    Next<Visit> apply(Visit visit);
}
