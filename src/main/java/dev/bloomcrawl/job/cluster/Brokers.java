package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.base.config.TextFiles;
import dev.bloomcrawl.base.system.ZstdLibrary;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Creates the Kafka clients of one crawl, set up as its guarantees need, and names its group and partitions.
 * Thread-safe.
 */
public final class Brokers implements AutoCloseable {
    /** How long a call waits for a broker. A command then fails; a node tries again. */
    static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final Pattern ADDRESSES = Pattern.compile("([\\w.:\\[\\]-]+:\\d{1,5}( *, *|$))+");

    final String crawl;
    final Admin admin;
    private final String addresses;
    private final Properties given = new Properties();

    /** {@code file} holds the properties of a Kafka client, for TLS and SASL. */
    public Brokers(String crawl, String addresses, @Nullable Path file) {
        if (!crawl.matches("[A-Za-z0-9_-]{1,100}")) {
            throw new ConfigException(
                    "a crawl's name is up to 100 letters, digits, - and _; it comes before the seeds");
        }
        if (!ADDRESSES.matcher(addresses.strip()).matches()) {
            throw new ConfigException(
                    "--brokers takes HOST:PORT, or several with commas between, as in 127.0.0.1:9092");
        }
        this.crawl = crawl;
        this.addresses = addresses.strip();
        try {
            if (file != null) {
                given.load(new StringReader(TextFiles.readAll(file)));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigException(file + " is not a properties file: " + e.getMessage());
        }
        ZstdLibrary.load(null);
        try {
            admin = Admin.create(properties(Map.of()));
        } catch (KafkaException e) {
            throw new ConfigException("cannot set up a Kafka client for " + addresses + ": " + KafkaFaults.reason(e));
        }
    }

    public String addresses() {
        return addresses;
    }

    /** Returns the name of the nodes' consumer group. */
    String group() {
        return "bloomcrawl." + crawl;
    }

    String transactionalId(String role) {
        return group() + "." + role;
    }

    TopicPartition partition(Topic topic, int number) {
        return new TopicPartition(topic.of(crawl), number);
    }

    /** Returns a consumer of what is committed in some partitions, from their start. It never skips what is gone. */
    KafkaConsumer<byte[], byte[]> reader(List<TopicPartition> partitions, int recordsAtOnce) {
        KafkaConsumer<byte[], byte[]> reader =
                consumer(Map.of("auto.offset.reset", "none", "max.poll.records", recordsAtOnce));
        reader.assign(partitions);
        partitions.forEach(partition -> reader.seek(partition, 0));
        return reader;
    }

    /** Returns a member of the nodes' group. The classic protocol lets the client say how soon it counts as dead. */
    KafkaConsumer<byte[], byte[]> member() {
        return consumer(Map.of(
                "group.id",
                group(),
                "group.protocol",
                "classic",
                "partition.assignment.strategy",
                CooperativeStickyAssignor.class.getName(),
                "session.timeout.ms",
                10_000,
                "heartbeat.interval.ms",
                500,
                "auto.offset.reset",
                "latest"));
    }

    /** Returns a producer whose first call shuts out every earlier one of the same role. The user's own timeout wins. */
    KafkaProducer<byte[], byte[]> writer(String role, Duration longestTransaction) {
        return new KafkaProducer<>(
                properties(Map.of(
                        "transactional.id",
                        transactionalId(role),
                        "transaction.timeout.ms",
                        given.getProperty("transaction.timeout.ms", String.valueOf(longestTransaction.toMillis())),
                        "max.block.ms",
                        PATIENCE.toMillis(),
                        "acks",
                        "all",
                        "compression.type",
                        "zstd",
                        "compression.zstd.level",
                        1,
                        // A commit flushes, so only full batches go earlier.
                        "linger.ms",
                        1000,
                        "batch.size",
                        64 << 10,
                        "max.request.size",
                        Topic.LARGEST_MESSAGE,
                        "buffer.memory",
                        2L * Topic.LARGEST_MESSAGE)),
                new ByteArraySerializer(),
                new ByteArraySerializer());
    }

    /** Waits for an answer, and throws any failure as Kafka's own. */
    static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException own ? own : new KafkaException(e);
        }
    }

    /** Closes a consumer without waiting for a broker that may be away. */
    static void drop(KafkaConsumer<byte[], byte[]> consumer) {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> own) {
        Properties properties = properties(own);
        if (!own.containsKey("group.id")) {
            properties.remove("group.id");
        }
        properties.putAll(Map.of(
                "isolation.level", "read_committed", "enable.auto.commit", false, "allow.auto.create.topics", false));
        return new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private Properties properties(Map<String, Object> own) {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "metric.reporters",
                "",
                "enable.metrics.push",
                false,
                "retry.backoff.ms",
                20,
                "request.timeout.ms",
                (int) PATIENCE.toMillis(),
                "default.api.timeout.ms",
                (int) PATIENCE.toMillis()));
        properties.putAll(given);
        properties.put("bootstrap.servers", addresses);
        properties.putAll(own);
        return properties;
    }
}
