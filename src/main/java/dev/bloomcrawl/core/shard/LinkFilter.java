package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.core.store.QueuedUrl;

/** A program's own rule for links. It applies after the settings' rules. */
public interface LinkFilter {
    /** Returns false if there is no such rule, so that every link is accepted. */
    boolean judgesLinks();

    boolean accepts(QueuedUrl entry);
}
