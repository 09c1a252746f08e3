package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.model.CrawlException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Classifies Kafka's exceptions, and turns them into messages for the user. */
final class KafkaFaults {
    private KafkaFaults() {}

    /** Returns whether it is known that trying again will not help. */
    static boolean isLasting(KafkaException fault) {
        return isTransactionTooLong(fault)
                || causesOf(fault)
                        .anyMatch(cause -> cause instanceof AuthenticationException
                                || cause instanceof AuthorizationException
                                || cause instanceof UnsupportedVersionException
                                || cause instanceof RecordTooLargeException
                                || cause instanceof RecordBatchTooLargeException
                                || cause instanceof InvalidRecordException
                                || cause instanceof OffsetOutOfRangeException
                                || isBadSetting(cause));
    }

    /** An outage, or a shard that another node has taken, needs only patience. */
    static boolean isOutage(KafkaException fault) {
        return isFenced(fault)
                || causesOf(fault).anyMatch(cause -> cause instanceof RetriableException || isUnresolved(cause));
    }

    /** Returns whether a later producer has shut this one out. */
    static boolean isFenced(KafkaException fault) {
        return has(fault, ProducerFencedException.class) || has(fault, InvalidProducerEpochException.class);
    }

    static CrawlException explained(KafkaException fault, Brokers brokers) {
        String kafka = "Kafka at " + brokers.addresses();
        String message;
        if (has(fault, AuthenticationException.class)) {
            message = "cannot log in to " + kafka + ": " + reason(fault) + "; check --kafka-config";
        } else if (has(fault, AuthorizationException.class)) {
            message = kafka + " does not authorise this client: " + reason(fault)
                    + "; grant it the topics, group and transactional ids that start with " + brokers.group();
        } else if (isTransactionTooLong(fault)) {
            message = kafka
                    + " allows only shorter transactions; in --kafka-config, set transaction.timeout.ms to no more than the brokers' transaction.max.timeout.ms";
        } else if (has(fault, TimeoutException.class)) {
            message = "no answer from " + kafka
                    + "; check that it runs, and whether it needs --kafka-config for TLS or SASL";
        } else if (has(fault, OffsetOutOfRangeException.class)) {
            message = kafka + " has lost records that this crawl needs (" + reason(fault)
                    + "); its topics must not be trimmed or made anew";
        } else {
            message = kafka + " failed: " + reason(fault);
        }
        return new CrawlException(message, null);
    }

    /** Never quotes the parser of {@code sasl.jaas.config}, whose messages can hold part of a password. */
    static String reason(KafkaException fault) {
        if (causesOf(fault)
                .flatMap(cause -> Stream.of(cause.getStackTrace()))
                .anyMatch(frame -> frame.getClassName().contains(".Jaas"))) {
            return "sasl.jaas.config is missing or malformed; it names a login module, then required, then key=\"value\" pairs, and ends with ;";
        }
        Throwable root = causesOf(fault).reduce(fault, (outer, inner) -> inner);
        return root instanceof NoSuchFileException
                ? "no such file: " + root.getMessage()
                : String.valueOf(root.getMessage());
    }

    private static boolean isBadSetting(Throwable cause) {
        return cause instanceof org.apache.kafka.common.config.ConfigException && !isUnresolved(cause);
    }

    /** The name of a broker that is down may be gone from DNS, which the client reports as a bad setting. */
    private static boolean isUnresolved(Throwable cause) {
        return String.valueOf(cause.getMessage()).contains("No resolvable bootstrap");
    }

    /** The client gives this refusal no type of its own. */
    private static boolean isTransactionTooLong(KafkaException fault) {
        return causesOf(fault)
                .anyMatch(cause -> String.valueOf(cause.getMessage()).contains("transaction.max.timeout.ms"));
    }

    private static boolean has(Throwable fault, Class<?> type) {
        return causesOf(fault).anyMatch(type::isInstance);
    }

    private static Stream<Throwable> causesOf(Throwable fault) {
        return Stream.iterate(fault, Objects::nonNull, Throwable::getCause);
    }
}
