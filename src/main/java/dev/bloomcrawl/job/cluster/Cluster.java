package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.job.engine.Environment;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * The operations on a crawl in Kafka: start, join, status and export. They throw {@link ConfigException} and {@link
 * CrawlException} as a local crawl does.
 */
public record Cluster(Brokers brokers) {
    private static final Duration LONGEST_TRANSACTION = Duration.ofSeconds(30);

    /** A crawl as its shards last reported it, and the nodes that are at work on it. */
    public record Status(CrawlStatus crawl, int shards, int nodes) {}

    private interface Call<T> {
        T run() throws IOException;
    }

    /**
     * Defines the crawl, and returns how many seeds it has.
     *
     * @param seedList takes the place of {@code seeds_file}
     * @param replication null for three, or as many brokers as there are
     */
    public long start(
            Configuration configuration, @Nullable InputStream seedList, int shards, @Nullable Integer replication)
            throws IOException {
        return explained(() -> new ClusterInitializer(brokers, shards)
                .initialize(configuration, seedList, replication)
                .seeds());
    }

    /** Returns a node that is ready to run. {@code ofNode} puts its own settings on top of the crawl's. */
    public Node join(Path directory, UnaryOperator<Configuration> ofNode, Environment environment) throws IOException {
        ClusterStatusReader statusReader = explained(() -> ClusterStatusReader.read(brokers));
        try {
            Duration transactionTime = explained(() -> {
                BrokerChecks checks = new BrokerChecks(brokers);
                checks.requireTopicsKeepRecords(List.of(Topic.values()));
                return checks.allowedTransactionTime(LONGEST_TRANSACTION);
            });
            if (statusReader.definition().version() < ClusterDefinition.VERSION) {
                explained(() -> new ClusterInitializer(
                                brokers, statusReader.definition().shards())
                        .upgrade(statusReader.definition(), transactionTime));
            }
            return new Node(
                    brokers,
                    statusReader,
                    transactionTime,
                    new NodeResources(
                            directory,
                            statusReader.definition().shards(),
                            file -> statusReader.definition().settings(file, ofNode),
                            environment));
        } catch (IOException | RuntimeException e) {
            statusReader.close();
            throw e;
        }
    }

    public Status status() throws IOException {
        return explained(() -> {
            try (ClusterStatusReader statusReader = ClusterStatusReader.read(brokers)) {
                int nodes = nodes();
                StopReason stopReason = statusReader.stopReason();
                return new Status(
                        statusReader.status(stopReason == null && nodes == 0 ? StopReason.STOPPED : stopReason),
                        statusReader.definition().shards(),
                        nodes);
            }
        });
    }

    /** Visits every line that is committed now, without its line feed. */
    public void export(Consumer<byte[]> lines) throws IOException {
        explained(() -> {
            int shards;
            try (ClusterStatusReader statusReader = ClusterStatusReader.read(brokers)) {
                shards = statusReader.definition().shards();
            }
            KafkaConsumer<byte[], byte[]> reader = brokers.reader(
                    IntStream.range(0, shards)
                            .mapToObj(shard -> brokers.partition(Topic.PAGES, shard))
                            .toList(),
                    5000);
            try {
                PartitionReader.toEnd(reader, record -> lines.accept(record.value()));
            } finally {
                Brokers.drop(reader);
            }
            return shards;
        });
    }

    private int nodes() {
        try {
            return Brokers.await(brokers.admin
                            .describeConsumerGroups(List.of(brokers.group()))
                            .all())
                    .values()
                    .stream()
                    .mapToInt(group -> group.members().size())
                    .sum();
        } catch (GroupIdNotFoundException noneEverJoined) {
            return 0;
        }
    }

    private <T> T explained(Call<T> call) throws IOException {
        try {
            return call.run();
        } catch (KafkaException e) {
            throw KafkaFaults.explained(e, brokers);
        }
    }
}
