package dev.bloomcrawl.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Serves the bundled site on loopback. */
final class DemoSite implements AutoCloseable {
    /** The origin that the shipped seeds name. */
    static final String USUAL_ORIGIN = "http://127.0.0.1:8642";

    private final HttpServer server;

    DemoSite() throws IOException {
        // Or else each answer's body waits 40 ms for the acknowledgement of its head.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = bind();
        server.createContext("/", DemoSite::answer);
        server.start();
    }

    String origin() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static HttpServer bind() throws IOException {
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        try {
            return HttpServer.create(new InetSocketAddress(loopback, 8642), 0);
        } catch (BindException taken) {
            return HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        }
    }

    private static void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String name = path.endsWith("/") ? path + "index.html" : path;
        try (exchange;
                InputStream file =
                        name.matches("(/\\w+)+\\.\\w+") ? DemoSite.class.getResourceAsStream("demo" + name) : null) {
            if (path.equals("/flowers.html")) {
                exchange.getResponseHeaders().set("Location", "/plants/");
                exchange.sendResponseHeaders(301, -1);
            } else if (file == null) {
                exchange.sendResponseHeaders(404, -1);
            } else {
                byte[] body = file.readAllBytes();
                exchange.getResponseHeaders()
                        .set("Content-Type", (name.endsWith(".html") ? "text/html" : "text/plain") + "; charset=utf-8");
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
