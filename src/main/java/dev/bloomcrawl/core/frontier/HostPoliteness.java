package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Limits the rate and the number of concurrent requests to one host, over all its schemes and ports. Guarded by the
 * frontier's lock.
 */
final class HostPoliteness {
    private static final long FIRST_SLOWDOWN = Duration.ofMillis(250).toNanos();
    private static final long MAX_SLOWDOWN = Duration.ofSeconds(10).toNanos();

    final String name;

    /** The queues whose next request goes to this host. */
    final List<OriginQueue> users = new ArrayList<>(1);

    /** Lines written, and reserved for URLs that were asked for. */
    long pages;

    /** Null until its first request has looked it up. */
    @Nullable
    String address;

    /** It is in line for a slot at that address. */
    boolean waitsForAddress;

    /** The side requests that wait for this host, and those that wait or are in flight. */
    int sideRequestsWaiting;

    int sideRequests;

    private final long delay;
    private final int perHost;
    private long crawlDelay;
    private long slowdown;
    private long slowedAt;
    private long pausedUntil;
    private long lastStart;
    private int inFlight;

    /** A lease whose request has not been sent yet. The delay before the next one starts when it is sent. */
    private @Nullable Permit starting;

    HostPoliteness(String name, Settings.Politeness politeness, long pages, @Nullable String saved, long now) {
        this.name = name;
        this.delay = politeness.delay().toNanos();
        this.perHost = politeness.perHost();
        this.pages = pages;
        if (saved != null) {
            String[] fields = saved.split(" ", -1);
            // The clock may have been set back since.
            pausedUntil = Math.min(Long.parseLong(fields[0]), now + Frontier.LONGEST_WAIT.toNanos());
            lastStart = Math.min(Long.parseLong(fields[1]), now);
            slowdown = Long.parseLong(fields[2]);
        }
    }

    String save() {
        return pausedUntil + " " + lastStart + " " + slowdown;
    }

    /** Returns when a queue may make its next request. Side requests go first, as a worker waits for each. */
    long opensAt() {
        return waitsForAddress || sideRequestsWaiting > 0 ? Clock.NEVER : nextStart();
    }

    long nextStart() {
        if (inFlight >= perHost || starting != null) {
            return Clock.NEVER;
        }
        return Math.max(pausedUntil, lastStart + gap());
    }

    void enter(Permit permit, long now) {
        inFlight++;
        if (gap() > 0) {
            starting = permit;
            permit.paced = true;
        } else {
            lastStart = now;
        }
    }

    void sent(Permit permit, long now) {
        if (starting == permit) {
            starting = null;
            lastStart = now;
        }
    }

    void leave(Permit permit, long now) {
        inFlight--;
        if (permit.asked) {
            sent(permit, now);
        } else if (starting == permit) {
            starting = null;
        }
    }

    void obeyCrawlDelay(long nanos) {
        crawlDelay = Math.max(crawlDelay, nanos);
    }

    /** Doubles the gap between requests, but only once for all those that were in flight together. */
    void slowDown(long leasedAt, long pauseEnd, long now) {
        pausedUntil = Math.max(pausedUntil, pauseEnd);
        if (leasedAt >= slowedAt) {
            slowdown = Math.min(MAX_SLOWDOWN, Math.max(FIRST_SLOWDOWN, 2 * gap()));
            slowedAt = now;
        }
    }

    /** Halves what {@link #slowDown} added, and returns whether that changed anything. */
    boolean recover(long leasedAt) {
        if (slowdown == 0 || leasedAt < slowedAt) {
            return false;
        }
        slowdown = slowdown > FIRST_SLOWDOWN / 4 ? slowdown / 2 : 0;
        return true;
    }

    private long gap() {
        return Math.max(delay, Math.max(crawlDelay, slowdown));
    }
}
