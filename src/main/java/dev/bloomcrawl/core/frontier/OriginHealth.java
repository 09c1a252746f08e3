package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.url.WebUrl;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether one origin is up, as far as its requests show. {@link OutageWatch} changes it, under the frontier's lock. */
final class OriginHealth {
    private static final int FIRST_TOLERANCE = 3;
    private static final int GREATEST_TOLERANCE = 24;

    /** The tasks whose last try failed, and whose result is still here. */
    final List<Task> pending = new ArrayList<>(0);

    /** The latest page that it answered well. A front end often serves robots.txt by itself, so that proves less. */
    @Nullable
    WebUrl goodPage;

    boolean goodPageIsSaved;
    boolean hasAnswered;

    /** A request that tests it is in flight. */
    boolean isBeingTested;

    /** When other origins need a request to this one, to learn whether our own network works. */
    long neededByOthersAt = Clock.NEVER;

    long downSince = Clock.NEVER;

    /** While it is down: the tests that have failed, and when the next is due. */
    int failedTests;

    long nextTestAt;

    /** The number of the latest lease that showed it to be up. */
    long lastGoodLease;

    private int failuresInARow;
    private int tolerance = FIRST_TOLERANCE;
    private @Nullable WebUrl lastFailed;

    boolean isDown() {
        return downSince != Clock.NEVER;
    }

    /** Returns whether so many URLs have failed in a row that it must be probed before any other is tried. */
    boolean isSuspect() {
        return hasAnswered && failuresInARow >= tolerance;
    }

    boolean hasNoRecentFailure() {
        return failuresInARow == 0 && !isDown();
    }

    boolean hasUnconfirmedFailure() {
        return hasAnswered && !pending.isEmpty() && pending.stream().anyMatch(Task::awaitsVerdict);
    }

    void countFailure(WebUrl url) {
        failuresInARow += url.equals(lastFailed) ? 0 : 1;
        lastFailed = url;
    }

    /** Each probe that finds it up makes the next wait longer, so a run of broken pages costs few of them. */
    void countSuccess(boolean byProbe) {
        tolerance = byProbe && !isDown() ? Math.min(GREATEST_TOLERANCE, 2 * tolerance) : FIRST_TOLERANCE;
        failuresInARow = 0;
        lastFailed = null;
        downSince = Clock.NEVER;
        failedTests = 0;
    }

    @Nullable
    Closeable takePendingFailure(Task task) {
        Closeable failure = task.pendingFailure;
        if (failure != null) {
            task.pendingFailure = null;
            pending.remove(task);
        }
        return failure;
    }

    String save() {
        return hasAnswered + " " + downSince + " " + failedTests + " " + nextTestAt;
    }

    void restore(String saved) {
        String[] fields = saved.split(" ", -1);
        hasAnswered = Boolean.parseBoolean(fields[0]);
        downSince = Long.parseLong(fields[1]);
        failedTests = Integer.parseInt(fields[2]);
        nextTestAt = Long.parseLong(fields[3]);
    }
}
