package dev.bloomcrawl.job.cluster;

import java.time.Duration;
import org.apache.kafka.common.KafkaException;

/** Decides whether to try again after a failure. An outage is waited out for ever, but no other error. For one thread. */
final class KafkaRetries {
    private static final int MOST_UNEXPLAINED = 10;
    private static final long FORGOTTEN_AFTER = Duration.ofMinutes(1).toNanos();

    private int unexplained;
    private long lastAt = System.nanoTime();

    boolean allow(KafkaException fault) {
        if (KafkaFaults.isLasting(fault) || KafkaFaults.isOutage(fault)) {
            return !KafkaFaults.isLasting(fault);
        }
        long now = System.nanoTime();
        unexplained = now - lastAt > FORGOTTEN_AFTER ? 1 : unexplained + 1;
        lastAt = now;
        return unexplained <= MOST_UNEXPLAINED;
    }
}
