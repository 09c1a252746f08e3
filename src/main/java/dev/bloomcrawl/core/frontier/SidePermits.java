package dev.bloomcrawl.core.frontier;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Gives permits to <em>side requests</em>: those that a page's scripts or a login make, and that are in no queue. They obey
 * the same delays and limits as leases do, but their own threads wait for them. Thread-safe.
 */
public final class SidePermits {
    private final Frontier frontier;
    private final ReentrantLock lock;
    private final Condition slotFreed;
    private final Clock clock;
    private final ActiveOrigins origins;
    private final AddressSlots addresses;
    private final Schedule schedule;
    private boolean closed;

    SidePermits(
            Frontier frontier,
            ReentrantLock lock,
            Clock clock,
            ActiveOrigins origins,
            AddressSlots addresses,
            Schedule schedule) {
        this.frontier = frontier;
        this.lock = lock;
        this.slotFreed = lock.newCondition();
        this.clock = clock;
        this.origins = origins;
        this.addresses = addresses;
        this.schedule = schedule;
    }

    /**
     * Waits for a permit, which the caller must {@link #end}.
     *
     * @param longestWait if the host's next turn is further off than this, null is returned at once
     * @throws CancellationException if the crawl has ended
     */
    public @Nullable Permit await(String hostName, String address, Duration crawlDelay, @Nullable Duration longestWait)
            throws InterruptedException {
        lock.lock();
        HostPoliteness host = null;
        Permit permit = null;
        try {
            host = origins.politenessOf(hostName, clock.now());
            host.obeyCrawlDelay(crawlDelay.toNanos());
            host.sideRequests++;
            host.sideRequestsWaiting++;
            schedule.update(host, clock.now());
            permit = awaitOpening(host, address, longestWait);
            return permit;
        } finally {
            if (host != null) {
                host.sideRequestsWaiting--;
                host.sideRequests -= permit == null ? 1 : 0;
                schedule.update(host, clock.now());
                forgetIfUnused(host);
            }
            frontier.wakeAWorkerAndUnlock();
        }
    }

    public void end(Permit permit) {
        frontier.change(now -> {
            frontier.release(permit, now);
            permit.host.sideRequests--;
            forgetIfUnused(permit.host);
        });
    }

    /** Fails the requests that wait, and all later ones. */
    public void close() {
        frontier.change(now -> {
            closed = true;
            slotFreed.signalAll();
        });
    }

    /** The caller holds the lock. */
    void wakeWaiters() {
        slotFreed.signalAll();
    }

    private @Nullable Permit awaitOpening(HostPoliteness host, String address, @Nullable Duration longestWait)
            throws InterruptedException {
        while (!closed) {
            long now = clock.now();
            long opensAt = host.nextStart();
            AddressSlots.Server server = opensAt <= now ? addresses.tryEnter(address) : null;
            if (server != null) {
                Permit permit = new Permit(host, now);
                permit.server = server;
                host.enter(permit, now);
                return permit;
            }
            if (opensAt <= now || opensAt == Clock.NEVER) {
                slotFreed.await();
            } else if (longestWait != null && opensAt - now > longestWait.toNanos()) {
                return null;
            } else {
                slotFreed.awaitNanos(opensAt - now);
            }
        }
        throw new CancellationException("the crawl has ended");
    }

    private void forgetIfUnused(HostPoliteness host) {
        if (!closed) {
            origins.dropIfUnused(host);
        }
    }
}
