package dev.bloomcrawl.cluster;

import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.Figures;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListTopicsOptions;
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
