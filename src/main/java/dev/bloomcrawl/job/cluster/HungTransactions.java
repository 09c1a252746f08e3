package dev.bloomcrawl.job.cluster;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.DescribeTransactionsResult;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns of a transaction that a faulty broker has ended but left open in a partition. No reader gets past one, so the
 * crawl would stand still without a word. It only warns: a broker that is cut off from the others can give the same signs.
 */
final class HungTransactions implements AutoCloseable {
    private record Open(TopicPartition partition, long producer, long firstOffset) {}

    private static final Logger LOG = LoggerFactory.getLogger(HungTransactions.class);
    private static final Set<TransactionState> ENDED =
            EnumSet.of(TransactionState.EMPTY, TransactionState.COMPLETE_ABORT, TransactionState.COMPLETE_COMMIT);

    private final Brokers brokers;
    private final List<TopicPartition> partitions;
    private final List<String> writers;
    private final Set<TopicPartition> warnedOf = new HashSet<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    HungTransactions(Brokers brokers, int shards) {
        this.brokers = brokers;
        partitions = Stream.of(Topic.values())
                .flatMap(topic ->
                        IntStream.range(0, topic.partitions(shards)).mapToObj(n -> brokers.partition(topic, n)))
                .toList();
        writers = Stream.concat(
                        Stream.of(ClusterInitializer.ROLE),
                        IntStream.range(0, shards).mapToObj(ShardRunner::roleOf))
                .map(brokers::transactionalId)
                .toList();
    }

    /** Looks now and every half minute, until it is closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // Closing ends it.
    HungTransactions watch() {
        timer.scheduleWithFixedDelay(this::warn, 0, 30, TimeUnit.SECONDS);
        return this;
    }

    /** Returns the partitions with a hung transaction. It checks each twice, to leave out transactions that just ended. */
    List<TopicPartition> find() {
        Set<Open> suspects = open();
        if (!suspects.isEmpty()) {
            Set<Long> busy = busyProducers();
            suspects.removeIf(suspect -> busy.contains(suspect.producer()));
            suspects.retainAll(open());
        }
        return suspects.stream().map(Open::partition).distinct().toList();
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void warn() {
        try {
            List<TopicPartition> hung = find();
            if (warnedOf.addAll(hung)) {
                LOG.warn(
                        "Kafka has ended a transaction but left it open in {}, and the crawl cannot finish while that"
                                + " lasts; brokers 4.3.0 to 4.4.0 have this fault, and docs/cluster.md says what to do",
                        hung);
            }
        } catch (KafkaException e) {
            LOG.debug("cannot look for hung transactions: {}", KafkaFaults.reason(e));
        }
    }

    private Set<Open> open() {
        Set<Open> open = new HashSet<>();
        Brokers.await(brokers.admin.describeProducers(partitions).all())
                .forEach((partition, state) -> state.activeProducers()
                        .forEach(producer -> producer.currentTransactionStartOffset()
                                .ifPresent(offset -> open.add(new Open(partition, producer.producerId(), offset)))));
        return open;
    }

    private Set<Long> busyProducers() {
        DescribeTransactionsResult answers = brokers.admin.describeTransactions(writers);
        Set<Long> busy = new HashSet<>();
        for (String writer : writers) {
            try {
                TransactionDescription latest = Brokers.await(answers.description(writer));
                if (!ENDED.contains(latest.state())) {
                    busy.add(latest.producerId());
                }
            } catch (TransactionalIdNotFoundException unused) {
                // It has not written yet, or not for days.
            }
        }
        return busy;
    }
}
