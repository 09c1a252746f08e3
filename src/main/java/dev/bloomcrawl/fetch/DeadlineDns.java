package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.url.Hosts;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Dns;

/** Look-ups with a deadline. The system's resolver cannot be interrupted, so it runs on threads that can be left. */
final class DeadlineDns implements Dns, AutoCloseable {
    private final Network network;
    private final Duration deadline;
    private final ExecutorService resolvers;

    DeadlineDns(Network network, Duration deadline, int workers) {
        this.network = network;
        this.deadline = deadline;
        this.resolvers =
                new ThreadPoolExecutor(0, 2 * workers + 64, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                    Thread thread = new Thread(task, "bloomcrawl-dns");
                    thread.setDaemon(true);
                    return thread;
                });
    }

    /** Returns the addresses of a name, or of an address in any spelling. */
    List<InetAddress> addressesOf(String host) throws UnknownHostException {
        return host.contains(":") || Hosts.isAddress(host) ? List.of(InetAddress.getAllByName(host)) : lookup(host);
    }

    @Override
    public List<InetAddress> lookup(String host) throws UnknownHostException {
        Future<List<InetAddress>> lookup;
        try {
            lookup = resolvers.submit(() -> network.resolve(host));
        } catch (RejectedExecutionException e) {
            throw new UnknownHostException(host + ": too many DNS look-ups are hanging");
        }
        try {
            return lookup.get(deadline.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof UnknownHostException unknown
                    ? unknown
                    : new UnknownHostException(host + ": " + e.getCause());
        } catch (TimeoutException e) {
            throw new UnknownHostException(host + ": no answer within fetch.timeout");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnknownHostException(host + ": interrupted");
        } finally {
            lookup.cancel(true);
        }
    }

    @Override
    public void close() {
        resolvers.shutdownNow();
    }
}
