package dev.bloomcrawl.job.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One process of a cluster: it runs the shards that the group gives it, until the crawl ends. */
public final class Node implements AutoCloseable {
    /** What all of a node's shards use. */
    record Shared(
            Brokers brokers,
            ClusterDefinition definition,
            Sharding sharding,
            ClusterStatusReader statusReader,
            Duration transactionTime,
            NodeResources host) {}

    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    /** Enough for a shard's requests in flight, its checkpoint and its last commit. */
    private static final Duration HAND_OVER = Duration.ofSeconds(8);

    private final Shared shared;
    private final Map<Integer, ShardRunner> runners = new HashMap<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final KafkaRetries retries = new KafkaRetries();
    private volatile boolean stopped;

    Node(Brokers brokers, ClusterStatusReader statusReader, Duration transactionTime, NodeResources host) {
        ClusterDefinition definition = statusReader.definition();
        shared =
                new Shared(brokers, definition, new Sharding(definition.shards()), statusReader, transactionTime, host);
    }

    public CrawlDirectory directory() {
        return shared.host.directory();
    }

    /** Returns the whole crawl's counters. For any thread. */
    public Totals totals() {
        return shared.statusReader.totals();
    }

    /** Makes {@link #run} hand over its shards and return. For any thread. */
    public void stop() {
        stopped = true;
    }

    /** Returns the whole crawl's status, with the reason why this node left. */
    public CrawlStatus run() {
        ClusterStatusReader statusReader = shared.statusReader;
        if (statusReader.stopReason() == StopReason.HOSTS_BLOCKED) {
            statusReader.beginRound();
        }
        StopReason stopReason = statusReader.stopReason();
        try {
            if (stopReason == null) {
                readSeeds();
                stopReason = takePart();
                // Only for the last figures.
                for (int i = 0; i < 3; i++) {
                    statusReader.readOn(Duration.ofMillis(30));
                }
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
        Throwable cause = failure.get();
        if (cause != null) {
            CrawlException explained = cause instanceof KafkaException fault
                    ? KafkaFaults.explained(fault, shared.brokers)
                    : ErrorMessages.explained(cause, directory().root());
            LOG.info("the node failed", explained);
            throw explained;
        }
        return statusReader.status(stopReason);
    }

    @Override
    public void close() throws IOException {
        try (NodeResources ignored = shared.host) {
            shared.statusReader.close();
        }
    }

    private void readSeeds() {
        KafkaConsumer<byte[], byte[]> reader =
                shared.brokers.reader(List.of(shared.brokers.partition(Topic.SEEDS, 0)), 100);
        try {
            // The definition can be readable a moment before the seeds of its transaction are.
            for (long[] read = new long[1]; read[0] < shared.definition.seeds() && !stopped; ) {
                try {
                    PartitionReader.toEnd(
                            reader,
                            record -> new String(record.value(), UTF_8)
                                    .lines()
                                    .map(WebUrl::restore)
                                    .forEach(seed -> {
                                        shared.sharding.addSeed(seed);
                                        shared.host.addSeed(seed);
                                        read[0]++;
                                    }));
                } catch (KafkaException e) {
                    waitOut(e);
                }
            }
        } finally {
            Brokers.drop(reader);
        }
    }

    private StopReason takePart() {
        Duration maxTime = shared.host.settings().limits().maxTime();
        long start = System.nanoTime();
        BrokerWatch outages = new BrokerWatch(shared.brokers);
        KafkaConsumer<byte[], byte[]> member = shared.brokers.member();
        try (HungTransactions ignored = new HungTransactions(shared.brokers, shared.definition.shards()).watch()) {
            member.subscribe(List.of(Topic.LINKS.of(shared.brokers.crawl)), new Assignments(member));
            while (!stopped && failure.get() == null) {
                outages.check();
                StopReason stopReason = listen(member);
                if (stopReason != null) {
                    return stopReason;
                }
                if (maxTime != null && System.nanoTime() - start >= maxTime.toNanos()) {
                    return StopReason.MAX_TIME;
                }
            }
            return StopReason.STOPPED;
        } finally {
            release(List.copyOf(runners.keySet()), HAND_OVER);
            member.close(CloseOptions.timeout(Duration.ofSeconds(2)));
        }
    }

    private @Nullable StopReason listen(KafkaConsumer<byte[], byte[]> member) {
        try {
            member.poll(Duration.ofMillis(50));
            return shared.statusReader.readOn(Duration.ofMillis(10)) ? shared.statusReader.stopReason() : null;
        } catch (KafkaException e) {
            waitOut(e);
            return null;
        }
    }

    private void waitOut(KafkaException fault) {
        if (!retries.allow(fault) || fault instanceof InterruptException) {
            throw fault;
        }
        LOG.info("waiting for Kafka: {}", KafkaFaults.reason(fault));
        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
    }

    private void release(List<Integer> shards, Duration grace) {
        List<ShardRunner> stopReason =
                shards.stream().map(runners::remove).filter(Objects::nonNull).toList();
        stopReason.forEach(ShardRunner::leave);
        long deadline = System.nanoTime() + grace.toNanos();
        try {
            for (ShardRunner runner : stopReason) {
                runner.end(deadline);
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Is called from within the member's polls. */
    private final class Assignments implements ConsumerRebalanceListener {
        private final KafkaConsumer<byte[], byte[]> member;

        Assignments(KafkaConsumer<byte[], byte[]> member) {
            this.member = member;
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            // Each shard reads its own inbox, from the offset in its state.
            member.pause(partitions);
            for (int shard : shardsOf(partitions)) {
                if (shard < shared.definition.shards()) {
                    runners.computeIfAbsent(
                            shard,
                            number -> new ShardRunner(shared, number, cause -> failure.compareAndSet(null, cause)));
                }
            }
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            release(shardsOf(partitions), HAND_OVER);
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            LOG.warn("the other nodes took this one for dead, so it drops its shards and joins again; nothing is lost");
            release(shardsOf(partitions), Duration.ZERO);
        }

        private static List<Integer> shardsOf(Collection<TopicPartition> partitions) {
            return partitions.stream().map(TopicPartition::partition).toList();
        }
    }
}
