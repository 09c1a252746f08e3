package dev.bloomcrawl.output.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.LiveCrawl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one crawl's live page on loopback. It changes nothing, whatever it is asked. */
public final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

    /** Guards against DNS rebinding: a foreign page cannot send these Host headers. Any port is allowed, for tunnels. */
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?");

    /**
     * A request for this is answered at the next second, or at the crawl's end. The page always has one open, so it
     * hears the last figures before the server goes, even in a tab whose timers the browser has slowed.
     */
    static final String NEXT_FIGURES = "/live/next";

    private static final int MOST_WATCHERS = 64;
    private static final Duration TIME_TO_ASK_AGAIN = Duration.ofMillis(300);

    private final BlockingQueue<HttpExchange> watchers = new ArrayBlockingQueue<>(MOST_WATCHERS);
    private volatile long answeredAt = System.nanoTime() - TIME_TO_ASK_AGAIN.toNanos();
    private final HttpServer server;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(4);
    private final RequestActivity activity = new RequestActivity();
    private volatile @Nullable Routes routes;
    private volatile boolean closing;

    private Monitor(HttpServer server) {
        this.server = server;
    }

    /** Takes a port, or any free one for zero. */
    public static Monitor listen(int port) {
        HttpServer server;
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        } catch (IOException e) {
            throw new ConfigException("monitor.port: cannot listen on 127.0.0.1:" + port + " (" + e.getMessage()
                    + "); choose another port, or 0 for any free one");
        }
        Monitor monitor = new Monitor(server);
        server.createContext("/", monitor::serve);
        server.setExecutor(monitor.threads);
        server.start();
        return monitor;
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    /** For any thread. */
    public void record(Attempt attempt) {
        activity.record(attempt);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the threads.
    public void show(LiveCrawl crawl) {
        Timeline timeline = new Timeline();
        threads.scheduleAtFixedRate(
                () -> {
                    timeline.sample(
                            System.nanoTime() / 1_000_000, crawl.totals().get(Count.PAGES));
                    answerWatchers();
                },
                0,
                1,
                TimeUnit.SECONDS);
        routes = new Routes(crawl, activity, timeline);
        LOG.info("the live page is at {}", address());
    }

    @Override
    public void close() {
        closing = true;
        long wait = answeredAt + TIME_TO_ASK_AGAIN.toNanos() - System.nanoTime();
        answerWatchers();
        LockSupport.parkNanos(wait);
        server.stop(0);
        threads.shutdownNow();
    }

    private synchronized void answerWatchers() {
        List<HttpExchange> waiting = new ArrayList<>();
        watchers.drainTo(waiting);
        for (HttpExchange watcher : waiting) {
            answeredAt = System.nanoTime();
            try {
                reply(watcher);
            } catch (IOException e) {
                LOG.debug("a live page was closed", e);
            }
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        boolean waits = NEXT_FIGURES.equals(exchange.getRequestURI().getPath()) && routes != null && !closing;
        if (!waits || !watchers.offer(exchange)) {
            reply(exchange);
        }
    }

    private void reply(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = answer(exchange);
            byte[] body = response.body().getBytes(UTF_8);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", response.type() + "; charset=utf-8");
            headers.set("Content-Security-Policy", Routes.POLICY);
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Cache-Control", "no-store");
            headers.set("Allow", "GET, HEAD");
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(response.status(), head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Response answer(HttpExchange exchange) {
        List<String> hosts = exchange.getRequestHeaders().getOrDefault("Host", List.of());
        if (hosts.size() != 1 || !OWN_HOST.matcher(hosts.get(0)).matches()) {
            return Response.text(403, "Ask for this page as 127.0.0.1 or localhost.");
        }
        if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            return Response.text(405, "This page is read-only.");
        }
        Routes present = routes;
        try {
            return present == null
                    ? Response.text(503, "The crawl is starting.")
                    : present.answer(exchange.getRequestURI());
        } catch (ConfigException e) {
            return Response.text(400, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.info("the live page could not answer", e);
            return Response.text(500, "The crawl could not be read; crawl.log has the details.");
        }
    }
}
