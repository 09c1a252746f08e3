package dev.bloomcrawl.testing;

import dev.bloomcrawl.fetch.Network;
import dev.bloomcrawl.fetch.Network.Dialer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A network in which every connection, to whatever address, reaches one loopback server and nothing else. */
public class FakeNetwork extends Network {
    /** Reserved for documentation, and never dialled. */
    private static final String PUBLIC_ADDRESS = "203.0.113.7";

    /** The addresses that the guard let through. */
    public final Queue<String> allowed = new ConcurrentLinkedQueue<>();

    private final InetSocketAddress server;
    private final Map<String, List<String>> names = new ConcurrentHashMap<>();

    public FakeNetwork(InetSocketAddress server) {
        this.server = server;
    }

    /** Gives a name numeric addresses; with none, it does not resolve. */
    public FakeNetwork name(String host, String... addresses) {
        names.put(host, List.of(addresses));
        return this;
    }

    @Override
    public List<InetAddress> resolve(String host) throws UnknownHostException {
        List<InetAddress> addresses = new ArrayList<>();
        for (String literal : names.getOrDefault(host, List.of(PUBLIC_ADDRESS))) {
            addresses.addAll(List.of(InetAddress.getAllByName(literal)));
        }
        if (addresses.isEmpty()) {
            throw new UnknownHostException(host + ": no such name");
        }
        return addresses;
    }

    @Override
    public void connect(InetSocketAddress address, Dialer dialer) throws IOException {
        allowed.add(address.getAddress().getHostAddress());
        dialer.dial(server);
    }

    @Override
    public Duration failureCacheTime() {
        return Duration.ZERO;
    }
}
