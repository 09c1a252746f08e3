package dev.bloomcrawl.fetch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import javax.net.SocketFactory;

/** Sockets that ask the guard as they connect. A check in the resolver would miss numeric hosts, which skip it. */
final class GuardedSockets extends SocketFactory {
    /** Connects a socket by way of its dialer, once the guard allows it. */
    interface Route {
        void connect(Socket socket, InetSocketAddress target, Network.Dialer dialer) throws IOException;
    }

    private final Route route;

    GuardedSockets(Route route) {
        this.route = route;
    }

    GuardedSockets(AddressGuard guard, Network network) {
        this((socket, target, dialer) -> {
            guard.check(target.getAddress());
            network.connect(target, dialer);
        });
    }

    @Override
    public Socket createSocket() {
        return new Socket(Proxy.NO_PROXY) {
            @Override
            public void connect(SocketAddress endpoint, int timeout) throws IOException {
                route.connect(this, (InetSocketAddress) endpoint, address -> super.connect(address, timeout));
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw unguarded();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw unguarded();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw unguarded();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw unguarded();
    }

    static UnsupportedOperationException unguarded() {
        return new UnsupportedOperationException("a guarded socket is created first and connected afterwards");
    }
}
