package dev.bloomcrawl.shard;

import dev.bloomcrawl.store.Commit;
import java.io.IOException;

/** Where commits become durable. Only the committer calls it. */
public interface CommitTarget {
    /** Has the last word on a commit that is being cut. It runs under the log's lock. */
    default void stamp(Commit commit) {}

    /** Returns once the commit is durable, and the shard's store shows it. */
    void write(Commit commit) throws IOException;

    /** Does what need not hold up the workers. */
    default void afterWrite(Commit commit) throws IOException {}

    /** Between commits, at the end of a run. */
    default void finish() throws IOException {}
}
