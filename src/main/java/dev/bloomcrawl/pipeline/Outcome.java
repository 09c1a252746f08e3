package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.OutputLine;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hop;
import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a lease ends. Whatever serves a lease returns one, and only {@link LeaseEnder} applies it. */
public sealed interface Outcome {
    Consumer<Commit> NO_CHANGES = commit -> {};

    /** Nothing came of the lease, and what it was for stays as it was. That counts as no attempt. */
    Outcome GIVE_BACK = new GiveBack(false);

    /**
     * The URL leaves its queue. Its lines and the changes go into one commit, which is no earlier than that of any link
     * that it found.
     *
     * @param chain the redirects whose lines were kept back
     * @param line that of the last request, if it has one
     */
    record Done(List<Hop> chain, @Nullable OutputLine line, Consumer<Commit> changes) implements Outcome {}

    /**
     * The request failed, and is made again later. If an outage may be the cause, it counts as no attempt.
     *
     * @param failure is closed, unless the frontier keeps it as the URL's result
     * @param wasLastTry the failure is final once an outage has been ruled out
     * @param leastWait for a failure that cannot pass sooner
     */
    record Retry(String cause, Closeable failure, boolean wasLastTry, Duration leastWait) implements Outcome {
        /** For a page that lacks something else that it needs. */
        public static Retry because(String cause) {
            return new Retry(cause, () -> {}, false, Duration.ZERO);
        }
    }

    /** The same queue entry goes on with another URL, or later. The changes must rewrite it, unless that is in the log already. */
    record Redirect(QueuedUrl next, Consumer<Commit> changes) implements Outcome {
        static Redirect to(QueuedUrl next, Consumer<Commit> more) {
            return new Redirect(next, more.andThen(commit -> commit.rewrite(next)));
        }
    }

    /** A rule holds the URL back. It is stored with the reason, until the rule is lifted. */
    record Hold(SkipReason reason, Consumer<Commit> changes) implements Outcome {}

    /** The URL's priority has fallen since it was queued, so it is queued anew. */
    record Postpone() implements Outcome {}

    /** The origin gets no more requests in this run. Its URLs stay queued. */
    record Park(String cause, Consumer<Commit> changes) implements Outcome {}

    /** See {@link #GIVE_BACK}. */
    record GiveBack(boolean needsNewConnection) implements Outcome {}

    /** The origin's robots.txt is known. A null delay means that the earlier rules stay in force. */
    record RobotsKnown(@Nullable Duration crawlDelay) implements Outcome {}

    /** The origin's robots.txt must be asked for elsewhere. */
    record RobotsMoved(WebUrl target) implements Outcome {}
}
