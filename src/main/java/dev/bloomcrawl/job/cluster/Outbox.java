package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.core.store.ForwardedLink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Puts records into a producer's open transaction. Links are gathered into one record for each shard. For one thread. */
final class Outbox {
    private static final int LINKS_A_RECORD = 200;
    private static final int WEIGHT_A_RECORD = 256 << 10;

    private static final class Parcel {
        final List<ForwardedLink> links = new ArrayList<>();
        long weight;
    }

    private final Brokers brokers;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Sharding sharding;
    private final Map<Integer, Parcel> parcels = new HashMap<>();

    Outbox(Brokers brokers, KafkaProducer<byte[], byte[]> producer, Sharding sharding) {
        this.brokers = brokers;
        this.producer = producer;
        this.sharding = sharding;
    }

    void forward(ForwardedLink link) {
        int shard = sharding.shardOf(link.entry().url());
        Parcel parcel = parcels.computeIfAbsent(shard, number -> new Parcel());
        parcel.links.add(link);
        parcel.weight += link.weight();
        if (parcel.links.size() >= LINKS_A_RECORD || parcel.weight >= WEIGHT_A_RECORD) {
            send(Topic.LINKS, shard, null, ForwardedLink.pack(parcel.links));
            parcels.remove(shard);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If it fails, so does the commit.
    void send(Topic topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {
        sendAndTell(topic, partition, key, value);
    }

    Future<RecordMetadata> sendAndTell(Topic topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {
        return producer.send(new ProducerRecord<>(topic.of(brokers.crawl), partition, key, value));
    }

    void commit() {
        parcels.forEach((shard, parcel) -> send(Topic.LINKS, shard, null, ForwardedLink.pack(parcel.links)));
        parcels.clear();
        producer.commitTransaction();
    }
}
