package dev.bloomcrawl.job.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;

/** The topics of one crawl. Partition K of those that have one for each shard belongs to shard K. */
public enum Topic {
    /** The {@link ClusterDefinition}, and each shard's latest {@link ShardReport}. */
    CRAWL,
    /** Every seed, in order, as lines. */
    SEEDS,
    /** Each shard's inbox. What it has committed is deleted. */
    LINKS,
    /** Each shard's store, key by key. */
    STATE,
    /** The lines of {@code pages.jsonl}. */
    PAGES;

    static final int LARGEST_MESSAGE = ClusterShard.LONGEST_LINE + 1_000_000;

    /** How long a compacted topic remembers that a key was deleted. */
    static final Duration DELETIONS_KEPT = Duration.ofHours(24);

    String of(String crawl) {
        return "bloomcrawl." + crawl + "." + name().toLowerCase(Locale.ROOT);
    }

    int partitions(int shards) {
        return this == CRAWL || this == SEEDS ? 1 : shards;
    }

    /**
     * Leaves nothing that could lose a record to the brokers' defaults.
     *
     * @param smallSegments lets old records go sooner, as the open segment is never compacted or deleted
     */
    NewTopic describe(String crawl, int shards, int replication, boolean smallSegments) {
        Map<String, String> configs = new HashMap<>(requiredSettings());
        configs.put("delete.retention.ms", String.valueOf(DELETIONS_KEPT.toMillis()));
        configs.put("max.message.bytes", String.valueOf(LARGEST_MESSAGE));
        configs.put("min.insync.replicas", replication >= 3 ? "2" : "1");
        configs.put("unclean.leader.election.enable", "false");
        if (smallSegments) {
            configs.put("segment.bytes", String.valueOf(this == CRAWL ? 24 << 20 : 128 << 20));
        }
        return new NewTopic(of(crawl), partitions(shards), (short) replication).configs(configs);
    }

    /** Returns the settings without which Kafka would drop records that the crawl needs. */
    Map<String, String> requiredSettings() {
        return this == CRAWL || this == STATE
                ? Map.of("cleanup.policy", "compact")
                : Map.of("cleanup.policy", "delete", "retention.ms", "-1", "retention.bytes", "-1");
    }

    /** Returns the settings that may be higher than this, but no lower. */
    Map<String, Long> leastSettings() {
        return this == STATE ? Map.of("delete.retention.ms", DELETIONS_KEPT.toMillis()) : Map.of();
    }
}
