package dev.bloomcrawl.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** A SOCKS 5 proxy on loopback. Whatever it is asked for, it connects to one server of the test's. */
public final class SocksProxy implements AutoCloseable {
    /** Each as "name HOST:PORT" or "address HOST:PORT". */
    public final Queue<String> asked = new ConcurrentLinkedQueue<>();

    /** USER:PASSWORD, or null to let all in. */
    public volatile String login;

    public volatile int reply;

    private final ServerSocket listener = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final InetSocketAddress server;

    public SocksProxy(InetSocketAddress server) throws IOException {
        this.server = server;
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    threads.execute(() -> serve(client));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void serve(Socket client) {
        try (client) {
            DataInputStream in = new DataInputStream(client.getInputStream());
            OutputStream out = client.getOutputStream();
            in.readByte();
            boolean offersPassword = field(in).contains("\2");
            out.write(new byte[] {5, (byte) (login == null ? 0 : offersPassword ? 2 : -1)});
            if (login != null) {
                in.readByte();
                boolean right = login.equals(field(in) + ":" + field(in));
                out.write(new byte[] {1, (byte) (right ? 0 : 1)});
            }
            int kind = in.readInt() & 0xff;
            String host = kind == 3
                    ? "name " + field(in)
                    : "address "
                            + InetAddress.getByAddress(in.readNBytes(kind == 1 ? 4 : 16))
                                    .getHostAddress();
            asked.add(host + ":" + in.readUnsignedShort());
            out.write(new byte[] {5, (byte) reply, 0, 3, 1, 'p', 0, 0});
            try (Socket site = new Socket(server.getAddress(), server.getPort())) {
                threads.execute(() -> relay(site, client));
                relay(client, site);
            }
        } catch (IOException | RejectedExecutionException hungUp) {
            // The client was refused, or is done.
        }
    }

    private static void relay(Socket from, Socket to) {
        try (to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException hungUp) {
            // One side has had enough.
        }
    }

    private static String field(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
    }
}
