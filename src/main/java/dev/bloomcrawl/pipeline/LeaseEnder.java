package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.core.frontier.Frontier;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.OutputLine;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hop;
import dev.bloomcrawl.core.store.Totals.Count;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies an {@link Outcome} to the commit log and then to the frontier. No other class ends a lease, so each ends once. */
record LeaseEnder(WorkerContext context) {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseEnder.class);
    private static final Duration LONGEST_RETRY_WAIT = Duration.ofMinutes(5);

    void end(Lease lease, Outcome outcome) {
        CommitLog log = context.shard().log;
        Frontier frontier = context.shard().frontier;
        if (outcome instanceof Outcome.Done done) {
            finish(lease, done);
        } else if (outcome instanceof Outcome.Hold hold) {
            hold(lease, hold);
        } else if (outcome instanceof Outcome.Postpone) {
            int rank = context.shard().rankOf(lease.entry());
            log.appendAndAwaitRoom(commit -> commit.move(lease.entry(), rank));
            frontier.done(lease, 0);
        } else if (outcome instanceof Outcome.Retry retry) {
            retry(lease, retry);
        } else if (outcome instanceof Outcome.Redirect redirect) {
            log.appendAndAwaitRoom(redirect.changes());
            frontier.again(lease, redirect.next());
        } else if (outcome instanceof Outcome.Park park) {
            log.appendAndAwaitRoom(park.changes());
            frontier.park(lease, park.cause());
        } else if (outcome instanceof Outcome.RobotsKnown known) {
            frontier.robotsLearned(lease, known.crawlDelay());
        } else if (outcome instanceof Outcome.RobotsMoved moved) {
            frontier.robotsMoved(lease, moved.target());
        } else {
            frontier.giveBack(lease, ((Outcome.GiveBack) outcome).needsNewConnection());
        }
    }

    private void finish(Lease lease, Outcome.Done done) {
        List<OutputLine> lines = new ArrayList<>(1);
        for (Hop hop : done.chain()) {
            if (hop.line() != null) {
                lines.add(hop.line());
            }
        }
        if (done.line() != null) {
            lines.add(done.line());
        }
        context.shard().log.appendAndAwaitRoom(commit -> {
            commit.finish(lease.entry(), lines);
            done.changes().accept(commit);
        });
        context.shard().frontier.done(lease, lines.size());
    }

    private void hold(Lease lease, Outcome.Hold hold) {
        QueuedUrl entry = lease.entry();
        QueuedUrl bare = QueuedUrl.of(entry.url(), entry.kind(), entry.depth(), entry.referrer())
                .withHint(entry.hint());
        HeldUrl held = new HeldUrl(hold.reason(), context.policy().fingerprint(entry.url(), entry.kind()), true, bare);
        finish(lease, new Outcome.Done(entry.chain(), null, hold.changes().andThen(commit -> {
            commit.hold(held);
            commit.totals().skip(hold.reason(), 1);
        })));
    }

    private void retry(Lease lease, Outcome.Retry retry) {
        Frontier frontier = context.shard().frontier;
        if (frontier.putOffFailure(lease, retry.failure(), retry.wasLastTry())) {
            return;
        }
        IOUtils.closeQuietly(retry.failure());
        if (retry.wasLastTry()) {
            // The outage was ruled out a moment ago, by another worker. The next answer will be final.
            frontier.giveBack(lease, false);
            return;
        }
        LOG.info("will retry {} after {}", lease.url(), retry.cause());
        long wait = Math.max(
                context.firstRetryWait().toNanos() << Math.min(lease.attempts(), 20),
                retry.leastWait().toNanos());
        long nextTry = context.clock().now() + Math.min(wait, LONGEST_RETRY_WAIT.toNanos());
        if (lease.purpose() == Lease.Purpose.ROBOTS) {
            frontier.robotsFailed(lease, nextTry);
            return;
        }
        QueuedUrl later = lease.entry().afterFailure(nextTry);
        context.shard().log.appendAndAwaitRoom(commit -> {
            commit.rewrite(later);
            commit.totals().add(Count.RETRIES, 1);
        });
        frontier.again(lease, later);
    }
}
