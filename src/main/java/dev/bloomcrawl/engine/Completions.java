package dev.bloomcrawl.engine;

import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.OutputLine;
import dev.bloomcrawl.store.QueuedUrl.Hop;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Ends a queue's entry: its lines, its removal and its counts go into one commit, after all that it found. */
final class Completions {
    private Completions() {}

    /**
     * Finishes a lease.
     *
     * @param chain the redirects whose lines were kept back
     * @param own the line of the last request, if it has one
     * @param more what else goes into the same commit
     */
    static void finish(Shard shard, Lease lease, List<Hop> chain, @Nullable OutputLine own, Consumer<Commit> more) {
        List<OutputLine> lines = new ArrayList<>(1);
        for (Hop hop : chain) {
            if (hop.line() != null) {
                lines.add(hop.line());
            }
        }
        if (own != null) {
            lines.add(own);
        }
        shard.log.appendAndAwaitRoom(commit -> {
            commit.finish(lease.entry(), lines);
            more.accept(commit);
        });
        shard.frontier.done(lease, lines.size());
    }
}
