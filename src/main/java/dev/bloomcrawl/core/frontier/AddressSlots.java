package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.config.Settings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Limits the requests in flight to one IP address, over all its host names. Hosts that find it full wait in line.
 * Guarded by the frontier's lock.
 */
final class AddressSlots {
    /** One address, while it has a request in flight or a host waiting. */
    static final class Server {
        private final String address;
        private final Deque<HostPoliteness> waiting = new ArrayDeque<>(0);
        private int inFlight;

        private Server(String address) {
            this.address = address;
        }
    }

    private final int limit;
    private final Schedule schedule;
    private final Map<String, Server> servers = new HashMap<>();

    AddressSlots(Settings.Politeness politeness, Schedule schedule) {
        this.limit = Math.max(politeness.perAddress(), politeness.perHost());
        this.schedule = schedule;
    }

    /** Takes a slot for a host, or else puts the host in line and returns null. */
    @Nullable
    Server enter(HostPoliteness host, String address, long now) {
        Server server = tryEnter(address);
        if (server == null && !host.waitsForAddress) {
            host.waitsForAddress = true;
            Objects.requireNonNull(servers.get(address)).waiting.add(host);
            schedule.update(host, now);
        }
        return server;
    }

    /** Takes a slot, or returns null if there is none. */
    @Nullable
    Server tryEnter(String address) {
        Server server = servers.computeIfAbsent(address, Server::new);
        if (server.inFlight >= limit) {
            return null;
        }
        server.inFlight++;
        return server;
    }

    void leave(Server server, long now) {
        server.inFlight--;
        wakeOne(server, now);
    }

    /** A host that was woken may have lost its turn since, and left a slot free. */
    void wakeWhereFree(long now) {
        List.copyOf(servers.values()).forEach(server -> wakeOne(server, now));
    }

    boolean isEmpty() {
        return servers.isEmpty();
    }

    private void wakeOne(Server server, long now) {
        for (boolean woken = false; !woken && server.inFlight < limit && !server.waiting.isEmpty(); ) {
            HostPoliteness host = server.waiting.remove();
            host.waitsForAddress = false;
            schedule.update(host, now);
            woken = host.users.stream().anyMatch(queue -> queue.dueAt <= now);
        }
        if (server.inFlight == 0 && server.waiting.isEmpty()) {
            servers.remove(server.address);
        }
    }
}
