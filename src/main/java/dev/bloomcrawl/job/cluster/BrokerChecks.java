package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.model.ConfigException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.SupportedVersionRange;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses brokers and topics whose settings would stall a crawl or lose its records. */
record BrokerChecks(Brokers brokers) {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerChecks.class);

    /** Kafka makes these topics on first use, by the broker's setting beside each. */
    private static final Map<String, String> INTERNAL_TOPICS = Map.of(
            "__transaction_state", "transaction.state.log.replication.factor",
            "__consumer_offsets", "offsets.topic.replication.factor");

    /**
     * The releases that can leave a transaction open for good (KAFKA-20734). A broker does not tell its version, but it tells
     * the highest {@code metadata.version} that it supports, which is the key here. Patch releases share that number.
     */
    private static final Map<Integer, String> FAULTY_RELEASES = Map.of(30, "4.3", 33, "4.4");

    void requireTopicsKeepRecords(Collection<Topic> topics) {
        for (Topic topic : topics) {
            String name = topic.of(brokers.crawl);
            Map<String, String> settings = settingsOf(new ConfigResource(ConfigResource.Type.TOPIC, name));
            if (settings.isEmpty()) {
                LOG.warn(
                        "Kafka does not show the settings of {}; make sure that it has {}",
                        name,
                        topic.requiredSettings());
            }
            topic.requiredSettings().forEach((key, wanted) -> {
                if (!settings.getOrDefault(key, wanted).equals(wanted)) {
                    throw wouldLoseRecords(name, key, settings, wanted);
                }
            });
            topic.leastSettings().forEach((key, least) -> {
                if (Long.parseLong(settings.getOrDefault(key, least.toString())) < least) {
                    throw wouldLoseRecords(name, key, settings, least);
                }
            });
        }
    }

    /** Kafka itself would only keep every client waiting. */
    void requireEnoughBrokers(int running) {
        Map<String, String> settings = brokerSettings();
        Set<String> existing = Brokers.await(brokers.admin
                .listTopics(new ListTopicsOptions().listInternal(true))
                .names());
        INTERNAL_TOPICS.forEach((topic, key) -> {
            int factor = Integer.parseInt(settings.getOrDefault(key, "1"));
            if (factor > running && !existing.contains(topic)) {
                throw new ConfigException("Kafka has " + key + "=" + factor + ", but only "
                        + Figures.count(running, "broker") + " running, so it cannot make its own topic " + topic
                        + "; start more brokers, or lower that setting on them");
            }
        });
    }

    /** With one replica, any crash of a broker leaves partitions without a leader, which is when the fault strikes. */
    void requireSoundTransactions(int replication) {
        if (replication > 1) {
            return;
        }
        for (Node broker : Brokers.await(brokers.admin.describeCluster().nodes())) {
            String release = FAULTY_RELEASES.get(highestMetadataVersion(broker));
            if (release != null) {
                throw new ConfigException(
                        "the broker at " + broker.host() + ":" + broker.port() + " runs Kafka " + release
                                + ", which with one replica can stall a crawl for good after a crash (KAFKA-20734); use Kafka 4.2,"
                                + " or several brokers and --replication 2 or more");
            }
        }
    }

    /** Returns zero if the broker does not say, as one that only speaks Kafka's protocol may not. */
    private int highestMetadataVersion(Node broker) {
        SupportedVersionRange range = Brokers.await(brokers.admin
                        .describeFeatures(new DescribeFeaturesOptions().nodeId(broker.id()))
                        .featureMetadata())
                .supportedFeatures()
                .get("metadata.version");
        return range == null ? 0 : range.maxVersion();
    }

    /** Returns the wanted time, or the most that the brokers allow if they say that it is less. */
    Duration allowedTransactionTime(Duration wanted) {
        String most = brokerSettings().get("transaction.max.timeout.ms");
        return most == null ? wanted : Duration.ofMillis(Math.min(wanted.toMillis(), Long.parseLong(most)));
    }

    private Map<String, String> brokerSettings() {
        return Brokers.await(brokers.admin.describeCluster().nodes()).stream()
                .findFirst()
                .map(broker -> settingsOf(new ConfigResource(ConfigResource.Type.BROKER, broker.idString())))
                .orElse(Map.of());
    }

    /** Returns none where we may not see them, as with many managed services. */
    private Map<String, String> settingsOf(ConfigResource resource) {
        Map<String, String> settings = new HashMap<>();
        try {
            for (Config config : Brokers.await(
                            brokers.admin.describeConfigs(List.of(resource)).all())
                    .values()) {
                config.entries().stream()
                        .filter(entry -> entry.value() != null)
                        .forEach(entry -> settings.put(entry.name(), entry.value()));
            }
        } catch (AuthorizationException | InvalidRequestException | UnsupportedVersionException hidden) {
            LOG.info("cannot read the settings of {}: {}", resource.name(), hidden.getMessage());
        }
        return settings;
    }

    private static ConfigException wouldLoseRecords(
            String topic, String key, Map<String, String> settings, Object wanted) {
        return new ConfigException("the topic " + topic + " has " + key + "=" + settings.get(key)
                + ", so Kafka would drop records that the crawl needs; set it to " + wanted + " with kafka-configs.sh");
    }
}
