package dev.bloomcrawl.fetch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;

/** The two steps by which a crawl reaches out. Tests override them, to try the address guard without a network. */
public class Network {
    /** Opens a connection that the guard has let through. */
    public interface Dialer {
        void dial(InetSocketAddress address) throws IOException;
    }

    public List<InetAddress> resolve(String host) throws UnknownHostException {
        return List.of(InetAddress.getAllByName(host));
    }

    public void connect(InetSocketAddress address, Dialer dialer) throws IOException {
        dialer.dial(address);
    }
}
