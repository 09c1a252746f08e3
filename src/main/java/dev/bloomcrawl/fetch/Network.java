package dev.bloomcrawl.fetch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * Resolves names and opens connections. Tests override it, so that they can try the address guard without a network.
 */
public class Network {
    /** The security property for {@link #failureCacheTime}. It holds for the whole process. */
    public static final String NEGATIVE_CACHE_PROPERTY = "networkaddress.cache.negative.ttl";
    /** Opens a connection that the guard has let through. */
    public interface Dialer {
        void dial(InetSocketAddress address) throws IOException;
    }

    public List<InetAddress> resolve(String host) throws UnknownHostException {
        return List.of(InetAddress.getAllByName(host));
    }

    /** Returns for how long {@link #resolve} repeats a failure without asking again. The JVM's default is ten seconds. */
    public Duration failureCacheTime() {
        String seconds = Objects.requireNonNullElse(Security.getProperty(NEGATIVE_CACHE_PROPERTY), "0")
                .strip();
        return Duration.ofSeconds(seconds.matches("\\d{1,3}") ? Integer.parseInt(seconds) : 0);
    }

    public void connect(InetSocketAddress address, Dialer dialer) throws IOException {
        dialer.dial(address);
    }
}
