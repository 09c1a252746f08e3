package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.Replica;
import dev.bloomcrawl.core.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A shard's store and checkpoint on this node: a cache of its partition of the state topic. For one thread. */
final class ShardCache implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ShardCache.class);

    /** An older copy could miss deletions that compaction has dropped. */
    private static final Duration FRESH = Topic.DELETIONS_KEPT.dividedBy(2);

    /** The version of the cache's format. A cache of another version is read anew from Kafka. */
    private static final int LAYOUT = 1;

    final Path checkpoint;
    private final Path folder;
    private final String owner;
    private Replica replica;

    ShardCache(Path folder, ClusterDefinition definition) throws IOException {
        this.folder = folder;
        this.checkpoint = folder.resolve("seen.bloom");
        this.owner = LAYOUT + "-" + definition.id();
        try {
            replica = open();
        } catch (StoreException damaged) {
            LOG.warn(
                    "{} cannot be used ({}); restoring it from Kafka, and nothing is lost",
                    folder,
                    damaged.getMessage());
            PathUtils.deleteDirectory(folder);
            replica = open();
        }
    }

    Replica replica() {
        return replica;
    }

    /** Reads what it lacks. Every earlier writer of the partition must have been shut out. */
    void restore(Brokers brokers, int shard) throws IOException {
        TopicPartition partition = brokers.partition(Topic.STATE, shard);
        long end = Brokers.await(brokers.admin
                        .listOffsets(Map.of(partition, OffsetSpec.latest()))
                        .partitionResult(partition))
                .offset();
        String[] mark = Objects.requireNonNullElse(replica.mark(), "").split(" ", -1);
        long now = System.currentTimeMillis();
        boolean valid = mark[0].equals(owner)
                && Long.parseLong(mark[1]) <= end
                && Math.abs(now - Long.parseLong(mark[2])) < FRESH.toMillis();
        if (!valid && !mark[0].isEmpty()) {
            replica.close();
            PathUtils.deleteDirectory(folder);
            replica = open();
        }
        long from = valid ? Long.parseLong(mark[1]) : 0;
        // The copy keeps its old timestamp until it has caught up.
        long asOf = valid ? Long.parseLong(mark[2]) : now;
        long[] read = new long[1];
        KafkaConsumer<byte[], byte[]> reader = brokers.reader(List.of(partition), 10_000);
        try {
            reader.seek(partition, from);
            PartitionReader.to(reader, Map.of(partition, end), records -> {
                read[0] += records.count();
                apply(records.records(partition), asOf);
            });
        } finally {
            Brokers.drop(reader);
        }
        replica.apply(List.of(), mark(end, now));
        LOG.info("took shard {}: read {} records from offset {}", shard, read[0], from);
    }

    /** Applies a commit whose last record in the partition comes just before an offset. */
    void write(Commit commit, long next) {
        replica.write(commit, mark(next, System.currentTimeMillis()));
    }

    @Override
    public void close() {
        replica.close();
    }

    private void apply(List<ConsumerRecord<byte[], byte[]>> records, long asOf) {
        if (records.isEmpty()) {
            return;
        }
        try {
            // The checkpoint cannot be updated by replay, as another node numbered these admissions.
            if (Files.deleteIfExists(checkpoint)) {
                new Disk().syncDirectory(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        replica.apply(
                records.stream()
                        .map(record -> new Replica.Edit(record.key(), record.value()))
                        .toList(),
                mark(records.get(records.size() - 1).offset() + 1, asOf));
    }

    private String mark(long next, long asOf) {
        return owner + " " + next + " " + asOf;
    }

    private Replica open() throws IOException {
        return new Replica(Files.createDirectories(folder).resolve("db"));
    }
}
