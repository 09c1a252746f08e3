package dev.bloomcrawl.job.cluster;

import java.time.Duration;
import org.apache.kafka.common.KafkaFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns when Kafka stops answering, and again when it is back. An idle node would not notice otherwise. For one
 * thread.
 */
final class BrokerWatch {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerWatch.class);
    private static final long PERIOD = Duration.ofSeconds(5).toNanos();

    private final Brokers brokers;
    private KafkaFuture<String> answer = KafkaFuture.completedFuture("");
    private long askedAt = System.nanoTime();
    private boolean away;

    BrokerWatch(Brokers brokers) {
        this.brokers = brokers;
    }

    /** Returns at once. */
    void check() {
        if (System.nanoTime() - askedAt < PERIOD) {
            return;
        }
        boolean answered = answer.isDone() && !answer.isCompletedExceptionally();
        if (answered == away) {
            away = !answered;
            LOG.warn(
                    away
                            ? "no answer from Kafka at {}; waiting for it, and nothing is lost"
                            : "Kafka at {} was away, and is back",
                    brokers.addresses());
        }
        answer = brokers.admin.describeCluster().clusterId();
        askedAt = System.nanoTime();
    }
}
