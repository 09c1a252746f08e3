package dev.bloomcrawl.job.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.ForwardedLink;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.model.ConfigException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.jspecify.annotations.Nullable;

/**
 * Creates a crawl's topics, and writes its seeds and definition in one transaction. If that is interrupted, it can be
 * run again.
 */
record ClusterInitializer(Brokers brokers, int shards) {
    static final String ROLE = "start";

    private static final Duration LONGEST_TRANSACTION = Duration.ofMinutes(15);
    private static final int SEEDS_A_RECORD = 64 << 10;

    ClusterDefinition initialize(
            Configuration configuration, @Nullable InputStream seedList, @Nullable Integer replication) {
        Settings settings = configuration.withoutLocalRequests().settings();
        refuseWhatCannotHold(configuration, settings);
        String yaml = configuration.seeds(List.of(), null).toYaml();
        try (Seeds seeds = Seeds.open(settings, seedList)) {
            seeds.requireOne();
            createTopics(replication);
            KafkaProducer<byte[], byte[]> producer =
                    brokers.writer(ROLE, new BrokerChecks(brokers).allowedTransactionTime(LONGEST_TRANSACTION));
            try {
                producer.initTransactions();
                // Only now is it sure that no other start will still succeed.
                requireUndefined();
                producer.beginTransaction();
                Sharding sharding = new Sharding(shards);
                Outbox outbox = new Outbox(brokers, producer, sharding);
                ClusterDefinition definition = new ClusterDefinition(
                        ClusterDefinition.VERSION,
                        UUID.randomUUID().toString(),
                        shards,
                        send(seeds, sharding, outbox),
                        settings.limits().maxPages(),
                        settings.dedup().mode(),
                        yaml);
                outbox.send(Topic.CRAWL, 0, ClusterDefinition.KEY.getBytes(UTF_8), definition.pack());
                outbox.commit();
                awaitReadable();
                return definition;
            } finally {
                producer.close(Duration.ZERO);
            }
        }
    }

    /** Marks the topics as this version's, so that an older node refuses them. Each version only adds to the one before. */
    ClusterDefinition upgrade(ClusterDefinition old, Duration transactionTime) {
        ClusterDefinition current = new ClusterDefinition(
                ClusterDefinition.VERSION, old.id(), old.shards(), old.seeds(), old.maxPages(), old.mode(), old.yaml());
        KafkaProducer<byte[], byte[]> producer = brokers.writer(ROLE, transactionTime);
        try {
            producer.initTransactions();
            producer.beginTransaction();
            Outbox outbox = new Outbox(brokers, producer, new Sharding(shards));
            outbox.send(Topic.CRAWL, 0, ClusterDefinition.KEY.getBytes(UTF_8), current.pack());
            outbox.commit();
        } catch (KafkaException e) {
            // Only another node that is doing the same can have shut this one out.
            if (!KafkaFaults.isFenced(e)) {
                throw e;
            }
        } finally {
            producer.close(Duration.ZERO);
        }
        return current;
    }

    private static void refuseWhatCannotHold(Configuration configuration, Settings settings) {
        if (settings.output().keepsBodies()) {
            throw new ConfigException(
                    (settings.output().warc() ? "output.warc" : "output.files")
                            + " cannot be used in a cluster, where files would be strewn over the nodes; output.text, output.markdown and output.extract can");
        }
        if (settings.render().screenshots()) {
            throw new ConfigException(
                    "render.screenshots cannot be used in a cluster, where files would be strewn over the nodes");
        }
        if (settings.monitorPort() != null) {
            throw new ConfigException(
                    "monitor.port cannot be used in a cluster; watch it with: bloomcrawl cluster status");
        }
        List<String> secrets = configuration.unsavable();
        if (!secrets.isEmpty()) {
            throw new ConfigException(
                    secrets.get(0)
                            + " holds a secret, which must not go to Kafka; write it as ${NAME}, and set NAME in each node's environment");
        }
    }

    private void createTopics(@Nullable Integer replication) {
        int running = Brokers.await(brokers.admin.describeCluster().nodes()).size();
        if (replication != null && replication > running) {
            throw new ConfigException("--replication " + replication + " needs as many brokers, and there "
                    + (running == 1 ? "is 1" : "are " + running));
        }
        BrokerChecks checks = new BrokerChecks(brokers);
        checks.requireEnoughBrokers(running);
        int replicas = replication != null ? replication : Math.min(3, running);
        checks.requireSoundTransactions(replicas);
        Set<String> existing = Brokers.await(brokers.admin.listTopics().names());
        if (existing.contains(Topic.CRAWL.of(brokers.crawl))) {
            requireUndefined();
        }
        Map<Boolean, List<Topic>> byExistence = Stream.of(Topic.values())
                .collect(Collectors.partitioningBy(topic -> existing.contains(topic.of(brokers.crawl))));
        List<Topic> present = byExistence.getOrDefault(true, List.of());
        checks.requireTopicsKeepRecords(present);
        present.forEach(this::requireUnused);
        create(byExistence.getOrDefault(false, List.of()), replicas, true);
    }

    private void create(List<Topic> topics, int replication, boolean smallSegments) {
        CreateTopicsResult answers = brokers.admin.createTopics(topics.stream()
                .map(topic -> topic.describe(brokers.crawl, shards, replication, smallSegments))
                .toList());
        for (Topic topic : topics) {
            try {
                Brokers.await(Objects.requireNonNull(answers.values().get(topic.of(brokers.crawl))));
            } catch (PolicyViolationException | InvalidConfigurationException refused) {
                if (!smallSegments) {
                    throw refused;
                }
                // Managed services often have a least segment size. Their own size only costs disk.
                create(List.of(topic), replication, false);
            }
        }
    }

    /** An empty topic from an interrupted start can be used. One with an earlier crawl's records cannot. */
    private void requireUnused(Topic topic) {
        String name = topic.of(brokers.crawl);
        int partitions = Objects.requireNonNull(Brokers.await(
                                brokers.admin.describeTopics(List.of(name)).allTopicNames())
                        .get(name))
                .partitions()
                .size();
        KafkaConsumer<byte[], byte[]> reader = brokers.reader(
                IntStream.range(0, partitions)
                        .mapToObj(number -> brokers.partition(topic, number))
                        .toList(),
                1);
        ConfigException leftOver = new ConfigException(
                "the topic " + name + " is left from an earlier crawl; delete it, or choose another name");
        try {
            if (partitions != topic.partitions(shards)) {
                throw leftOver;
            }
            PartitionReader.toEnd(reader, record -> {
                throw leftOver;
            });
        } catch (OffsetOutOfRangeException trimmed) {
            throw leftOver;
        } finally {
            Brokers.drop(reader);
        }
    }

    private void requireUndefined() {
        try (ClusterStatusReader statusReader = ClusterStatusReader.ofExisting(brokers)) {
            if (statusReader.catchUp().isDefined()) {
                throw new ConfigException("a crawl named " + brokers.crawl
                        + " exists already; run it with \"bloomcrawl cluster join\", or choose another name");
            }
        }
    }

    /** A commit returns before its records can be read, and a join may follow at once. */
    private void awaitReadable() {
        long deadline = System.nanoTime() + Brokers.PATIENCE.toNanos();
        try (ClusterStatusReader statusReader = ClusterStatusReader.ofExisting(brokers)) {
            while (!statusReader.isDefined() && System.nanoTime() < deadline) {
                statusReader.readOn(Duration.ofMillis(50));
            }
        }
    }

    private static long send(Seeds seeds, Sharding sharding, Outbox outbox) {
        long count = 0;
        StringBuilder lines = new StringBuilder();
        for (WebUrl seed; (seed = seeds.next()) != null; count++) {
            sharding.addSeed(seed);
            outbox.forward(new ForwardedLink(QueuedUrl.of(seed, QueuedUrl.Kind.PAGE, 0, null), false));
            lines.append(seed).append('\n');
            if (lines.length() >= SEEDS_A_RECORD || seeds.isEmpty()) {
                outbox.send(Topic.SEEDS, 0, null, lines.toString().getBytes(UTF_8));
                lines.setLength(0);
            }
        }
        return count;
    }
}
