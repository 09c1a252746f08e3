package dev.bloomcrawl.feature.render;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Keeps the two times of a page in a tab. Its <em>virtual time</em> drives its timers: that stands still while a request is
 * open and skips ahead otherwise, so timers cost no waiting. Its <em>real time</em> counts against {@code render.timeout}.
 * Every wait goes through this class, and throws once the page cannot go on. For one thread.
 */
final class Timekeeper {
    /** Workers, storage, observers and frames run in real time, and get pauses of this length. */
    private static final int PAUSE_MILLIS = 60;

    private static final int POLL_MILLIS = 10;

    private final Tab tab;
    private final OpenRequests requests;
    private final long timeout;
    private long nanosLeft;
    private long lastTick = System.nanoTime();
    private boolean politenessIsFree = true;

    Timekeeper(Tab tab, OpenRequests requests, Duration timeout, long nanosLeft) {
        this.tab = tab;
        this.requests = requests;
        this.timeout = timeout.toNanos();
        this.nanosLeft = nanosLeft;
    }

    long nanosLeft() {
        return nanosLeft;
    }

    /** Returns whether the page has reached the last quarter of its time, which is kept for reading it. */
    boolean isLate() {
        return nanosLeft < timeout / 4;
    }

    /** From now on, waiting for a host's delay counts too. Otherwise an endless list would hold its tab for many timeouts. */
    void countPoliteness() {
        politenessIsFree = false;
    }

    /** Makes sure that at least this much time is left. */
    void allow(Duration time) {
        nanosLeft = Math.max(nanosLeft, time.toNanos());
    }

    /** Lets the page's timers run for a while, and waits for the requests that they make, unless those are overdue. */
    void runFor(int virtualMillis) throws RenderException, InterruptedException {
        tab.timeIsUp.drainPermits();
        boolean waitsForNetwork = !requests.hasStalled();
        setPolicy(waitsForNetwork, virtualMillis);
        while (!tab.timeIsUp.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            tick();
            if (waitsForNetwork && requests.hasStalled()) {
                waitsForNetwork = false;
                await(tab.ask("Emulation.setVirtualTimePolicy", "policy", "advance"));
            }
        }
        // Virtual time does not wait for a worker's requests.
        for (tick(); requests.anyIsAwaited(); tick()) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    private void setPolicy(boolean waitsForNetwork, int budget) throws RenderException, InterruptedException {
        await(tab.ask(
                "Emulation.setVirtualTimePolicy",
                "policy",
                waitsForNetwork ? "pauseIfNetworkFetchesPending" : "advance",
                "budget",
                budget,
                "maxVirtualTimeTaskStarvationCount",
                1000));
    }

    void pause() throws RenderException, InterruptedException {
        Thread.sleep(PAUSE_MILLIS);
        tick();
    }

    Message await(CompletableFuture<Message> reply) throws RenderException, InterruptedException {
        while (true) {
            try {
                return reply.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                tick();
            } catch (ExecutionException e) {
                tick();
                throw (RenderException) Objects.requireNonNull(e.getCause());
            }
        }
    }

    private void tick() throws RenderException {
        long now = System.nanoTime();
        nanosLeft -= politenessIsFree && requests.waitOnlyForPoliteness() ? 0 : now - lastTick;
        lastTick = now;
        tab.throwIfFailed();
        requests.checkForStalls(now);
        if (nanosLeft <= 0) {
            throw new RenderException("the page did not settle within render.timeout", RenderException.Kind.TIMEOUT);
        }
    }
}
