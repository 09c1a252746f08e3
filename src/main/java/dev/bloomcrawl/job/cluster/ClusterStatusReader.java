package dev.bloomcrawl.job.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.output.inspect.CrawlStatus.Sample;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads a crawl's definition and its shards' latest reports from one Kafka partition, and tells when the crawl has
 * ended.
 *
 * <p>An idle shard reports every change in the transaction that makes it, and a link is read only after its sender's
 * transaction. So when the reports read to the end say that all are idle and that every link sent was received, that was
 * true at one moment, and stays true. One thread reads on; any may ask for the round and the totals.
 */
final class ClusterStatusReader implements AutoCloseable {
    private final Brokers brokers;
    private final TopicPartition partition;
    private final KafkaConsumer<byte[], byte[]> reader;
    private final Map<String, byte[]> unread = new HashMap<>();
    private final Map<String, ShardReport> reports = new TreeMap<>();
    private @Nullable ClusterDefinition definition;
    private volatile int round;
    private volatile Totals totals = new Totals();

    private ClusterStatusReader(Brokers brokers) {
        this.brokers = brokers;
        partition = brokers.partition(Topic.CRAWL, 0);
        reader = brokers.reader(List.of(partition), 5000);
    }

    /** Opens the board of a crawl whose topics are known to exist. */
    static ClusterStatusReader ofExisting(Brokers brokers) {
        return new ClusterStatusReader(brokers);
    }

    /** Reads a crawl's board to its end, and refuses a name that has no crawl. */
    static ClusterStatusReader read(Brokers brokers) {
        boolean exists = Brokers.await(brokers.admin.listTopics().names()).contains(Topic.CRAWL.of(brokers.crawl));
        ClusterStatusReader statusReader = new ClusterStatusReader(brokers);
        try {
            if (exists) {
                statusReader.catchUp();
            }
            statusReader.definition();
            return statusReader;
        } catch (RuntimeException e) {
            statusReader.close();
            throw e;
        }
    }

    /** Reads all that is committed now. */
    ClusterStatusReader catchUp() {
        PartitionReader.toEnd(reader, this::note);
        digest();
        return this;
    }

    /** Reads what has come, and returns whether that was all. */
    boolean readOn(Duration longest) {
        reader.poll(longest).forEach(this::note);
        boolean all = reader.currentLag(partition).orElse(1) == 0;
        if (all && !unread.isEmpty()) {
            digest();
        }
        return all;
    }

    /** Returns false if {@code cluster start} made the topics and got no further. */
    boolean isDefined() {
        return definition != null;
    }

    ClusterDefinition definition() {
        if (definition == null) {
            throw unknown();
        }
        return definition;
    }

    int round() {
        return round;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes it.
    void beginRound() {
        round++;
    }

    /** Returns the sum of the reports. Links in transit count as queued. */
    Totals totals() {
        return totals;
    }

    /** Returns why the crawl is over, or null if it is not. */
    @Nullable
    StopReason stopReason() {
        boolean quiet = reports.size() == definition().shards()
                && reports.values().stream().allMatch(report -> report.idle() && report.round() == round)
                && inTransit(totals) == 0;
        if (quiet && totals.queued() == 0) {
            return StopReason.FINISHED;
        }
        return totals.get(Count.PAGES) >= definition().maxPages()
                ? StopReason.MAX_PAGES
                : quiet ? StopReason.HOSTS_BLOCKED : null;
    }

    CrawlStatus status(@Nullable StopReason stopReason) {
        return new CrawlStatus(
                stopReason == null,
                stopReason,
                definition().mode(),
                totals,
                reports.values().stream().map(ShardReport::parked).reduce(Sample.NONE, Sample::plus),
                Sample.NONE,
                Sample.NONE,
                new Sample(totals.get(Count.SITEMAPS_REFUSED), Map.of()),
                Sample.NONE,
                Sample.NONE,
                Sample.NONE,
                Sample.NONE,
                reports.values().stream()
                        .map(ShardReport::lastProblem)
                        .filter(problem -> !problem.isEmpty())
                        .findFirst()
                        .orElse(null));
    }

    @Override
    public void close() {
        Brokers.drop(reader);
    }

    private void note(ConsumerRecord<byte[], byte[]> record) {
        unread.put(new String(record.key(), UTF_8), record.value());
    }

    /** The definition goes first: its version says whether the reports can be read. */
    private void digest() {
        byte[] defined = unread.remove(ClusterDefinition.KEY);
        if (defined != null) {
            definition = ClusterDefinition.unpack(defined);
        }
        unread.forEach((shard, packed) -> reports.put(shard, ShardReport.unpack(packed)));
        unread.clear();
        if (definition != null) {
            round = reports.values().stream().mapToInt(ShardReport::round).reduce(round, Math::max);
            Totals sum = Totals.sum(
                    reports.values().stream().map(ShardReport::totals).toList());
            sum.add(Count.ENQUEUED, Math.max(0, inTransit(sum)));
            totals = sum;
        }
    }

    private long inTransit(Totals sum) {
        return definition().seeds() + sum.get(Count.LINKS_SENT) - sum.get(Count.LINKS_RECEIVED);
    }

    private ConfigException unknown() {
        return new ConfigException("Kafka at " + brokers.addresses() + " has no crawl named " + brokers.crawl
                + "; check the name, or make it with: bloomcrawl cluster start");
    }
}
