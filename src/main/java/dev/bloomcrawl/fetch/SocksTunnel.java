package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.config.Proxies;
import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.fetch.Failure.Outlook;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import okhttp3.OkHttpClient;
import okio.Buffer;
import okio.Utf8;

/**
 * Opens a connection to one origin through a SOCKS 5 proxy (RFC 1928, RFC 1929). The JDK's own client takes its password from
 * an authenticator that the whole process shares, and makes its sockets where no guard can see them.
 */
record SocksTunnel(Proxies.Choice proxy, AddressGuard guard, DeadlineDns dns, Network network, String host) {
    private static final int VERSION = 5;
    private static final int NO_PASSWORD = 0;
    private static final int PASSWORD = 2;
    private static final int CONNECT = 1;
    private static final int IPV4 = 1;
    private static final int NAME = 3;
    private static final int IPV6 = 4;
    private static final int NOT_ALLOWED = 2;
    private static final Map<Integer, String> REPLIES = Map.of(
            NOT_ALLOWED,
            "its rules forbid it",
            3,
            "the network is unreachable",
            4,
            "the host is unreachable",
            5,
            "the connection was refused",
            6,
            "it timed out",
            8,
            "it does not take that kind of address");

    /** The proxy answered, and gave no connection. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        final Outlook outlook;

        Refusal(String message, Outlook outlook) {
            super(message);
            this.outlook = outlook;
        }
    }

    /** OkHttp is given the proxy's addresses as the origin's, so that it tries each of them. */
    void configure(OkHttpClient.Builder client) {
        InetSocketAddress named = Objects.requireNonNull(proxy.address());
        client.dns(origin -> dns.addressesOf(named.getHostString()))
                .socketFactory(new GuardedSockets((socket, chosen, dialer) -> {
                    Buffer request = request(chosen.getPort());
                    // OkHttp looks up no host that is an address.
                    InetAddress address = Hosts.isAddress(host)
                            ? dns.addressesOf(named.getHostString()).get(0)
                            : chosen.getAddress();
                    network.connect(new InetSocketAddress(address, named.getPort()), dialer);
                    try {
                        open(request, new DataInputStream(socket.getInputStream()), socket.getOutputStream());
                    } catch (EOFException e) {
                        throw new Refusal(proxy.source() + " hung up; is it a SOCKS 5 proxy?", Outlook.MAY_PASS);
                    }
                }));
    }

    /** An address is judged as it is sent, so a name cannot change its address after the guard has seen it. */
    private Buffer request(int port) throws IOException {
        Buffer request = new Buffer().writeByte(VERSION).writeByte(CONNECT).writeByte(0);
        if (proxy.protocol() == Proxies.Protocol.SOCKS5H && !Hosts.isAddress(host)) {
            return writeField(request.writeByte(NAME), host).writeShort(port);
        }
        InetAddress address = dns.addressesOf(host).get(0);
        guard.check(address);
        return request.writeByte(address instanceof Inet4Address ? IPV4 : IPV6)
                .write(address.getAddress())
                .writeShort(port);
    }

    /** Reads no byte beyond the proxy's replies. */
    private void open(Buffer request, DataInputStream in, OutputStream out) throws IOException {
        boolean hasUser = !proxy.user().isEmpty();
        out.write(hasUser ? new byte[] {VERSION, 2, NO_PASSWORD, PASSWORD} : new byte[] {VERSION, 1, NO_PASSWORD});
        if (in.readUnsignedByte() != VERSION) {
            throw new Refusal(proxy.source() + " does not answer as a SOCKS 5 proxy", Outlook.FORBIDDEN);
        }
        int method = in.readUnsignedByte();
        if (method != NO_PASSWORD && !(method == PASSWORD && hasUser && signIn(in, out))) {
            throw new Refusal(
                    "the proxy refused to let us in; check the user and password in " + proxy.source(),
                    Outlook.FORBIDDEN);
        }
        request.writeTo(out);
        int reply = in.readUnsignedShort() & 0xff;
        if (reply != 0) {
            throw new Refusal(
                    proxy.source() + " did not connect to the site: "
                            + REPLIES.getOrDefault(reply, "SOCKS error " + reply),
                    reply == NOT_ALLOWED ? Outlook.FORBIDDEN : Outlook.MAY_PASS);
        }
        // The proxy's own address and port.
        int kind = in.readUnsignedShort() & 0xff;
        in.readFully(new byte[(kind == NAME ? in.readUnsignedByte() : kind == IPV6 ? 16 : 4) + 2]);
    }

    private boolean signIn(DataInputStream in, OutputStream out) throws IOException {
        writeField(writeField(new Buffer().writeByte(1), proxy.user()), proxy.password())
                .writeTo(out);
        return (in.readUnsignedShort() & 0xff) == 0;
    }

    private static Buffer writeField(Buffer out, String text) {
        return out.writeByte((int) Utf8.size(text)).writeUtf8(text);
    }
}
