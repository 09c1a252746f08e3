package dev.bloomcrawl.cluster;

import dev.bloomcrawl.config.Configuration;
import dev.bloomcrawl.engine.CrawlStatus;
import dev.bloomcrawl.engine.Ending;
import dev.bloomcrawl.engine.Environment;
import dev.bloomcrawl.engine.ShardHost;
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

/** What can be done with a crawl in Kafka. Its methods throw {@link ConfigException} and {@link CrawlException} as a crawl's do. */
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
        return explained(() -> new Founding(brokers, shards)
                .found(configuration, seedList, replication)
                .seeds());
    }

    /** Returns a node that is ready to run. {@code ofNode} puts its own settings on top of the crawl's. */
    public Node join(Path directory, UnaryOperator<Configuration> ofNode, Environment environment) throws IOException {
        Board board = explained(() -> Board.read(brokers));
        try {
            Duration transactionTime = explained(() -> {
                BrokerChecks checks = new BrokerChecks(brokers);
                checks.requireTopicsKeepRecords(List.of(Topic.values()));
                return checks.allowedTransactionTime(LONGEST_TRANSACTION);
            });
            if (board.definition().version() < Definition.VERSION) {
                explained(() -> new Founding(brokers, board.definition().shards())
                        .upgrade(board.definition(), transactionTime));
            }
            return new Node(
                    brokers,
                    board,
                    transactionTime,
                    new ShardHost(
                            directory,
                            board.definition().shards(),
                            file -> board.definition().settings(file, ofNode),
                            environment));
        } catch (IOException | RuntimeException e) {
            board.close();
            throw e;
        }
    }

    public Status status() throws IOException {
        return explained(() -> {
            try (Board board = Board.read(brokers)) {
                int nodes = nodes();
                Ending ending = board.ending();
                return new Status(
                        board.status(ending == null && nodes == 0 ? Ending.STOPPED : ending),
                        board.definition().shards(),
                        nodes);
            }
        });
    }

    /** Visits every line that is committed now, without its line feed. */
    public void export(Consumer<byte[]> lines) throws IOException {
        explained(() -> {
            int shards;
            try (Board board = Board.read(brokers)) {
                shards = board.definition().shards();
            }
            KafkaConsumer<byte[], byte[]> reader = brokers.reader(
                    IntStream.range(0, shards)
                            .mapToObj(shard -> brokers.partition(Topic.PAGES, shard))
                            .toList(),
                    5000);
            try {
                Reading.toEnd(reader, record -> lines.accept(record.value()));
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
