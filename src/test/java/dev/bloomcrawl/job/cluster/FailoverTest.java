package dev.bloomcrawl.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Tool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes as real processes, and the misfortunes that they meet. */
@Tag("slow")
class FailoverTest extends ClusterTestBase {
    private final List<Child> children = new ArrayList<>();

    @AfterEach
    void killChildren() {
        children.forEach(Child::close);
    }

    @Test
    void everyPageIsExportedExactlyOnce() throws Exception {
        Relay relay = new Relay(site, 6);
        Files.write(
                temp.resolve("hosts"),
                relay.hosts.stream().map(host -> "127.0.0.1 " + host).toList());
        Files.write(temp.resolve("seeds.txt"), relay.seeds());
        // Only the nodes know the secret.
        command(
                        "start",
                        "-s",
                        "seeds.txt",
                        "--partitions",
                        "4",
                        "--delay",
                        "0s",
                        "--set",
                        "fetch.headers.X-Token=${NODE_TOKEN}")
                .expect(0);
        Child killed = join("killed");
        Child frozen = join("frozen");
        Child steady = join("steady");
        Await.until(() -> Stream.of("killed", "frozen", "steady").allMatch(this::hasHeldAShard));
        relay.awaitMore(100);

        killed.close();
        signal("-STOP", frozen);
        Await.until(() -> nodes() == 1);
        // No chain gets round the hosts unless every shard has an owner.
        relay.awaitMore(7 * relay.seeds().size());
        signal("-CONT", frozen);
        Child late = join("late");
        Await.until(() -> hasHeldAShard("late"));

        broker.close();
        broker.start();
        relay.awaitMore(7 * relay.seeds().size());
        relay.end();
        for (Child node : List.of(frozen, steady, late)) {
            node.expect(0);
            assertThat(node.err()).contains("Finished").doesNotContain("hunter2", "left it open");
        }
        Child export = command("export");
        export.expect(0);
        assertThat(Pages.parse(export.out()).urls()).containsExactlyInAnyOrderElementsOf(relay.pages());
        assertThat(site.requests())
                .allMatch(request -> request.header("X-Token").equals("hunter2"));
        Child status = command("status", "--json");
        status.expect(0);
        assertThat(status.out())
                .contains("\"state\":\"finished\"", "\"pages\":" + relay.pages().size() + ",", "\"shards\":4");
    }

    @Test
    void aTransactionThatKafkaLeavesOpenIsNamed() throws Exception {
        site.on("/", (request, out) -> Thread.sleep(100_000));
        start(2, site.url("/"));
        KafkaProducer<byte[], byte[]> writer = brokers.writer(ShardRunner.roleOf(1), Duration.ofMinutes(5));
        writer.initTransactions();
        writer.beginTransaction();
        writer.send(new ProducerRecord<>(Topic.PAGES.of(name), 1, null, new byte[1]))
                .get();
        try (HungTransactions hung = new HungTransactions(brokers, 2)) {
            assertThat(hung.find()).as("while its coordinator has it").isEmpty();
        }

        broker.close();
        writer.close(Duration.ZERO);
        try (DirectoryStream<Path> logs =
                Files.newDirectoryStream(brokerFolder.resolve("logs"), "__transaction_state-*")) {
            for (Path log : logs) {
                PathUtils.deleteDirectory(log);
            }
        }
        broker.start();
        Child node = join("node");
        Await.until(() -> node.err().contains("left it open in [" + Topic.PAGES.of(name) + "-1]"));
    }

    private Child join(String folder) throws IOException {
        return command("join", "-o", folder, "-Djdk.net.hosts.file=hosts");
    }

    private Child command(String verb, String... words) throws IOException {
        children.add(new Child(
                temp,
                verb.equals("join") ? Map.of("NODE_TOKEN", "hunter2") : Map.of(),
                Stream.concat(Stream.of("cluster", verb, name, "--brokers", broker.address()), Stream.of(words))
                        .toArray(String[]::new)));
        return children.get(children.size() - 1);
    }

    private boolean hasHeldAShard(String folder) {
        return Files.isDirectory(temp.resolve(folder).resolve("state/shards"));
    }

    private int nodes() {
        LockSupport.parkNanos(200_000_000);
        try {
            return cluster.status().nodes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void signal(String signal, Child child) throws IOException, InterruptedException {
        Tool.run(temp, Map.of(), "sh", "-c", "kill " + signal + " " + child.process.pid())
                .expect(0);
    }
}
