package dev.bloomcrawl.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** A web of 20 KB pages with 60 links each, on loopback. Page i is /i on host i modulo the number of hosts. */
final class GeneratedSite implements AutoCloseable {
    private static final int CHILDREN = 8;
    private static final int LINKS = 60;
    private static final byte[] PROSE =
            "<h2>Sowing</h2><p>Press each <b>seed</b> into damp soil &amp; keep it warm.</p>\n"
                    .repeat(220)
                    .getBytes(US_ASCII);

    /** With {@code -Dsitemap=true} each host lists all its pages. */
    private static final boolean SITEMAP = Boolean.getBoolean("sitemap");

    /** With {@code -Dcharset=false} no page declares one. */
    private static final String PAGE_TYPE =
            Boolean.parseBoolean(System.getProperty("charset", "true")) ? "text/html; charset=utf-8" : "text/html";

    private final int pages;
    private final int latencyMillis;
    private final List<ServerSocket> hosts = new ArrayList<>();
    private final List<String> origins = new ArrayList<>();
    private final AtomicLong served = new AtomicLong();
    private final AtomicLongArray tenthsReachedAt = new AtomicLongArray(11);
    private final AtomicLong firstRequestAt = new AtomicLong();

    GeneratedSite(int pages, int hostCount, int latencyMillis) throws IOException {
        this.pages = pages;
        this.latencyMillis = latencyMillis;
        for (int i = 0; i < hostCount; i++) {
            InetAddress address = InetAddress.getByAddress(new byte[] {127, 1, (byte) (i / 250), (byte) (1 + i % 250)});
            ServerSocket host = new ServerSocket(0, 1024, address);
            int number = i;
            hosts.add(host);
            origins.add("http://" + address.getHostAddress() + ":" + host.getLocalPort());
            inBackground(() -> {
                while (true) {
                    Socket socket = host.accept();
                    inBackground(() -> serve(number, socket));
                }
            });
        }
    }

    String url(long page) {
        return origins.get((int) (page % origins.size())) + "/" + page;
    }

    long served() {
        return served.get();
    }

    /** Returns the pages a second in a tenth of the crawl, from 1 to 10. */
    double rateOfTenth(int tenth) {
        return pages / 10.0 * 1e9 / (double) (tenthsReachedAt.get(tenth) - tenthsReachedAt.get(tenth - 1));
    }

    /** Returns when the first request came since this was last called. */
    long takeFirstRequestTime() {
        return firstRequestAt.getAndSet(0);
    }

    @Override
    public void close() throws IOException {
        for (ServerSocket host : hosts) {
            host.close();
        }
    }

    private Void serve(int host, Socket socket) throws IOException, InterruptedException {
        try (socket) {
            socket.setTcpNoDelay(true);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            OutputStream out = new BufferedOutputStream(socket.getOutputStream(), 32 << 10);
            for (String request; (request = in.readLine()) != null; ) {
                for (String header = request; header != null && !header.isEmpty(); ) {
                    header = in.readLine();
                }
                firstRequestAt.compareAndSet(0, System.nanoTime());
                answer(host, request.substring("GET /".length(), request.lastIndexOf(' ')), out);
                out.flush();
            }
            return null;
        }
    }

    private void answer(int host, String name, OutputStream out) throws IOException, InterruptedException {
        if (SITEMAP && (name.equals("robots.txt") || name.equals("sitemap.xml"))) {
            String text =
                    name.equals("robots.txt") ? "Sitemap: " + origins.get(host) + "/sitemap.xml\n" : sitemap(host);
            out.write(("HTTP/1.1 200 OK\r\nContent-Length: " + text.length() + "\r\n\r\n" + text).getBytes(US_ASCII));
            return;
        }
        if (name.equals("robots.txt")) {
            out.write("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n".getBytes(US_ASCII));
            return;
        }
        if (latencyMillis > 0) {
            Thread.sleep(latencyMillis);
        }
        String top = top(Long.parseLong(name));
        out.write(("HTTP/1.1 200 OK\r\nContent-Type: " + PAGE_TYPE + "\r\nContent-Length: "
                        + (top.length() + PROSE.length) + "\r\n\r\n" + top)
                .getBytes(US_ASCII));
        out.write(PROSE);
        tenthsReachedAt.compareAndSet((int) Math.min(10, served.incrementAndGet() * 10 / pages), 0, System.nanoTime());
    }

    private String sitemap(int host) {
        StringBuilder xml = new StringBuilder("<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">");
        for (long page = host; page < pages; page += origins.size()) {
            xml.append("<url><loc>").append(url(page)).append("</loc></url>\n");
        }
        return xml.append("</urlset>").toString();
    }

    /** Links to its children, which reach every page; then mostly to its host's menu, and to any page at all. */
    private String top(long page) {
        int hostCount = origins.size();
        SplittableRandom random = new SplittableRandom(page);
        StringBuilder html = new StringBuilder("<!doctype html><title>Page " + page + "</title><body>");
        for (long n = 1; n <= LINKS; n++) {
            long row = n <= CHILDREN ? page / hostCount * CHILDREN + n : n;
            long target = n > CHILDREN && n % 4 == 0 ? random.nextInt(pages) : row * hostCount + page % hostCount;
            if (target < pages) {
                String href = target % hostCount == page % hostCount ? "/" + target : url(target);
                html.append("<a href=\"")
                        .append(href)
                        .append("\">Page ")
                        .append(target)
                        .append("</a>\n");
            }
        }
        return html.toString();
    }

    private static void inBackground(Callable<Void> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }
}
