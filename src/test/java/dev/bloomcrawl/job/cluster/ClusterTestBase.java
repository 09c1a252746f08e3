package dev.bloomcrawl.job.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.frontier.Clock;
import dev.bloomcrawl.job.engine.Environment;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.testing.Broker;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Nodes in this process, on a real broker. Every host name leads to {@link #site}. */
@Timeout(value = 200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ClusterTestBase {
    static Broker broker;
    static Path brokerFolder;

    final Site site = new Site();
    final String name = "crawl-" + UUID.randomUUID();
    final ExecutorService threads = Executors.newCachedThreadPool();

    @TempDir
    Path temp;

    Brokers brokers;
    Cluster cluster;

    @BeforeAll
    static void startBroker(@TempDir Path folder) throws IOException {
        brokerFolder = folder;
        broker = new Broker(folder, Broker.freePort(), Map.of());
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @BeforeEach
    void connect() {
        brokers = new Brokers(name, broker.address(), null);
        cluster = new Cluster(brokers);
    }

    @AfterEach
    void disconnect() throws IOException {
        threads.shutdownNow();
        brokers.close();
        site.close();
    }

    /** Takes seeds, and settings as KEY=VALUE. */
    void start(int shards, String... words) throws IOException {
        Configuration configuration = new Configuration(Map.of())
                .set("politeness.delay=0s")
                .set("dedup.expected_urls=1000")
                .seeds(Stream.of(words).filter(word -> word.startsWith("http")).toList(), null);
        Stream.of(words).filter(word -> !word.startsWith("http")).forEach(configuration::set);
        cluster.start(configuration, null, shards, null);
    }

    Node node(String folder) throws IOException {
        return cluster.join(
                temp.resolve(folder),
                saved -> saved,
                new Environment(
                        new Disk(),
                        store -> store,
                        new FakeNetwork(site.address()),
                        Clock.system(),
                        Duration.ofMillis(10),
                        4096,
                        0,
                        Hooks.NONE));
    }

    static CrawlStatus run(Node node) throws IOException {
        try (node) {
            return node.run();
        }
    }

    Future<CrawlStatus> inBackground(Node node) {
        return threads.submit(() -> run(node));
    }

    Pages export() throws IOException {
        StringBuilder text = new StringBuilder();
        cluster.export(line -> text.append(new String(line, UTF_8)).append('\n'));
        return Pages.parse(text.toString());
    }
}
