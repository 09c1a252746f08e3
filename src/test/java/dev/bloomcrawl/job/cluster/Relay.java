package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chains of pages in which every link leads to the next host, so that one lost link cuts a chain short. They go on until
 * the test ends them.
 */
final class Relay {
    final List<String> hosts;

    private final int port;
    private final Map<String, List<String>> links = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> open = new ConcurrentHashMap<>();
    private final AtomicInteger mostAtOnce = new AtomicInteger();
    private volatile boolean ended;

    Relay(Site site, int hostCount) {
        hosts = IntStream.range(0, hostCount)
                .mapToObj(host -> "h" + host + ".test")
                .toList();
        port = site.address().getPort();
        site.on("*", (request, out) -> {
            AtomicInteger here = open.computeIfAbsent(request.host(), host -> new AtomicInteger());
            mostAtOnce.accumulateAndGet(here.incrementAndGet(), Math::max);
            Thread.sleep(10);
            here.decrementAndGet();
            Reply.links(links.computeIfAbsent(
                                    "http://" + request.host() + request.target(), url -> linksOf(request.target()))
                            .toArray(String[]::new))
                    .handle(request, out);
        });
    }

    /** Four chains start on each host. */
    List<String> seeds() {
        return IntStream.range(0, 4 * hosts.size())
                .mapToObj(chain -> url(chain, 0))
                .toList();
    }

    int served() {
        return links.size();
    }

    int mostAtOnce() {
        return mostAtOnce.get();
    }

    void awaitMore(int pages) {
        int wanted = served() + pages;
        Await.until(() -> served() >= wanted);
    }

    void end() {
        ended = true;
    }

    /** Returns the seeds, and all that any answer linked to. */
    Set<String> pages() {
        return Stream.concat(seeds().stream(), links.values().stream().flatMap(List::stream))
                .collect(Collectors.toSet());
    }

    private List<String> linksOf(String target) {
        String[] parts = target.split("/", -1);
        int chain = Integer.parseInt(parts[1]);
        int step = Integer.parseInt(parts[2]);
        return ended ? List.of() : List.of(url(chain, step + 1), url(chain, step / 2));
    }

    private String url(int chain, int step) {
        return "http://" + hosts.get((chain + step) % hosts.size()) + ":" + port + "/" + chain + "/" + step;
    }
}
