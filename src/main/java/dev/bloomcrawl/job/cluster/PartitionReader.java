package dev.bloomcrawl.job.cluster;

import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads partitions to a fixed end. */
final class PartitionReader {
    private PartitionReader() {}

    /** Visits what is committed now. */
    static void toEnd(KafkaConsumer<byte[], byte[]> reader, Consumer<ConsumerRecord<byte[], byte[]>> visitor) {
        to(reader, reader.endOffsets(reader.assignment()), records -> records.forEach(visitor));
    }

    /** Visits the records before some offsets, and perhaps a few more. It gives up when none of the positions moves. */
    static void to(
            KafkaConsumer<byte[], byte[]> reader,
            Map<TopicPartition, Long> ends,
            Consumer<ConsumerRecords<byte[], byte[]>> visitor) {
        long movedAt = System.nanoTime();
        for (long before = left(reader, ends); before > 0; ) {
            visitor.accept(reader.poll(Duration.ofMillis(50)));
            long after = left(reader, ends);
            if (after < before) {
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > Brokers.PATIENCE.toNanos()) {
                throw new TimeoutException("no records came");
            }
            before = after;
        }
    }

    private static long left(KafkaConsumer<byte[], byte[]> reader, Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - reader.position(end.getKey())))
                .sum();
    }
}
