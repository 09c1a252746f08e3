package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.core.store.Commit;
import java.io.IOException;

/**
 * Where commits are written: the outputs and the store on one machine, or Kafka in a cluster. Only the committer calls
 * it.
 */
public interface CommitTarget {
    /** Makes the last changes to a commit before it is sealed. Runs under the commit log's lock. */
    default void stamp(Commit commit) {}

    /** Returns once the commit is durable, and the shard's store shows it. */
    void write(Commit commit) throws IOException;

    /** Does the rest of a commit's work, after the workers that waited for it have been released. */
    default void afterWrite(Commit commit) throws IOException {}

    /** Completes the outputs at the end of a run. No commit is under way. */
    default void finish() throws IOException {}
}
