package dev.bloomcrawl.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;

/** A scripted site on a raw loopback socket, which logs what it is asked. Any other path is an empty page.
 * Every crawl tries {@code /sitemap.xml}: unless a test scripts it, that is a 404 and is not logged.
 */
public final class Site implements AutoCloseable {
    public record Request(String target, Map<String, String> headers, String body, long nanos) {
        public String host() {
            return headers.get("Host");
        }

        public String header(String name) {
            return headers.getOrDefault(name, "");
        }
    }

    public interface Handler {
        void handle(Request request, OutputStream out) throws IOException, InterruptedException;
    }

    private final ServerSocket server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Map<String, Handler> routes = new ConcurrentHashMap<>();
    private final List<Request> log = new ArrayList<>();
    private final AtomicInteger connections = new AtomicInteger();

    public Site() {
        try {
            server = new ServerSocket(0, 1024, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        routes.put("/robots.txt", Reply.status(404));
        routes.put("*", Reply.links());
        threads.execute(this::accept);
    }

    /** Answers a target, or "*", with the handlers in turn; the last one is repeated. */
    public Site on(String target, Handler... handlers) {
        AtomicInteger turn = new AtomicInteger();
        routes.put(
                target,
                (request, out) -> handlers[Math.min(turn.getAndIncrement(), handlers.length - 1)].handle(request, out));
        return this;
    }

    public Site answer(String target, Function<Request, Handler> choice) {
        return on(target, (request, out) -> choice.apply(request).handle(request, out));
    }

    /** Serves pages / and /1 to /(count - 1), each with links to three children, its parent and the root. */
    public Site tree(int count, int latencyMillis) {
        return on("*", (request, out) -> {
            int page = request.target().equals("/")
                    ? 0
                    : Integer.parseInt(request.target().substring(1));
            List<String> links = new ArrayList<>(List.of("/", page < 4 ? "/" : "/" + (page - 1) / 3));
            for (int child = 3 * page + 1; child <= 3 * page + 3 && child < count; child++) {
                links.add("/" + child);
            }
            Thread.sleep(latencyMillis);
            Reply.links(links.toArray(String[]::new)).handle(request, out);
        });
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) server.getLocalSocketAddress();
    }

    public String url(String target) {
        return "http://127.0.0.1:" + server.getLocalPort() + target;
    }

    public List<Request> requests() {
        synchronized (log) {
            return List.copyOf(log);
        }
    }

    public List<Request> requests(String target) {
        return requests().stream()
                .filter(request -> request.target().equals(target))
                .toList();
    }

    /** Returns every target but robots.txt, in order. */
    public List<String> asked() {
        return requests().stream()
                .map(Request::target)
                .filter(target -> !target.equals("/robots.txt"))
                .toList();
    }

    /** The same without the probes that test whether the site is up. */
    public List<String> askedBesidesProbes() {
        return requests().stream()
                .filter(request -> request.header("Cache-Control").isEmpty())
                .map(Request::target)
                .filter(target -> !target.equals("/robots.txt"))
                .toList();
    }

    public int connections() {
        return connections.get();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : open) {
            socket.close();
        }
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = server.accept();
                connections.incrementAndGet();
                open.add(socket);
                threads.execute(() -> serve(socket));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            OutputStream out = new BufferedOutputStream(socket.getOutputStream());
            for (String line; (line = in.readLine()) != null && line.matches("[A-Z]+ .*"); ) {
                Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                for (String header; (header = in.readLine()) != null && !header.isEmpty(); ) {
                    headers.put(
                            header.substring(0, header.indexOf(':')),
                            header.substring(header.indexOf(':') + 1).strip());
                }
                char[] body = new char[Integer.parseInt(headers.getOrDefault("Content-Length", "0"))];
                IOUtils.readFully(in, body);
                Request request = new Request(line.split(" ", -1)[1], headers, new String(body), System.nanoTime());
                if (request.target().endsWith("/sitemap.xml") && !routes.containsKey(request.target())) {
                    Reply.status(404).handle(request, out);
                    continue;
                }
                synchronized (log) {
                    log.add(request);
                }
                routes.getOrDefault(request.target(), routes.get("*")).handle(request, out);
            }
        } catch (IOException | InterruptedException hungUp) {
            // One side has had enough.
        } finally {
            open.remove(socket);
        }
    }
}
