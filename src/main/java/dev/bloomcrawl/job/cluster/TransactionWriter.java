package dev.bloomcrawl.job.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.shard.CommitTarget;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.ForwardedLink;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.OutputLine;
import dev.bloomcrawl.core.store.Replica;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Writes each commit of a shard as one Kafka transaction: its state, its links, its lines and, when due, its report.
 */
final class TransactionWriter implements CommitTarget {
    private static final long REPORT_PERIOD = Duration.ofSeconds(1).toNanos();

    private final int shard;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Outbox outbox;
    private final ShardCache copy;
    private final Set<MetadataKey.Topic> keptHere = new HashSet<>(MetadataKey.Topic.OF_ONE_RUN);

    /** The store's parked hosts, as of when the shard last fell idle. */
    private CrawlStatus troubles;

    private int round;
    private boolean idle;
    private boolean mustReport = true;
    private boolean unreported;
    private long reportedAt;

    TransactionWriter(Node.Shared node, int shard, KafkaProducer<byte[], byte[]> producer, ShardCache copy) {
        this.shard = shard;
        this.producer = producer;
        this.outbox = new Outbox(node.brokers(), producer, node.sharding());
        this.copy = copy;
        this.round = node.statusReader().round();
        this.troubles = CrawlStatus.of(copy.replica().store(), true);
        Settings.Fetch fetch = node.host().settings().fetch();
        if (!fetch.credentials().cookies().isEmpty()
                || !fetch.credentials().auth().isEmpty()
                || !fetch.headers().isEmpty()
                || fetch.login() != null) {
            // A cookie that was set in answer to a secret is a secret too, so it stays out of Kafka.
            keptHere.add(MetadataKey.Topic.COOKIES);
        }
    }

    /** Records whether the shard is idle, and returns whether a report must go out now, without waiting for more changes. */
    boolean hasNews(boolean finished, int presentRound) {
        if (finished && !idle) {
            idle = true;
            mustReport = true;
            troubles = CrawlStatus.of(copy.replica().store(), true);
        }
        mustReport |= presentRound != round || (unreported && isReportDue());
        round = presentRound;
        return mustReport;
    }

    void reportNext() {
        mustReport = true;
    }

    @Override
    public void write(Commit commit) throws IOException {
        boolean report = mustReport || idle || isReportDue();
        idle &= commit.enqueued().isEmpty();
        producer.beginTransaction();
        for (OutputLine line : commit.lines()) {
            outbox.send(Topic.PAGES, shard, null, Arrays.copyOf(line.bytes(), line.bytes().length - 1));
        }
        commit.attachments(ForwardedLink.class).forEach(outbox::forward);
        Future<RecordMetadata> last = null;
        for (Replica.Edit edit : copy.replica().editsOf(commit, keptHere)) {
            last = outbox.sendAndTell(Topic.STATE, shard, edit.key(), edit.value());
        }
        if (report) {
            outbox.send(
                    Topic.CRAWL,
                    0,
                    ("shard " + shard).getBytes(UTF_8),
                    new ShardReport(
                                    round,
                                    idle,
                                    commit.totals(),
                                    troubles.parked(),
                                    Objects.requireNonNullElse(troubles.lastProblem(), ""))
                            .pack());
            reportedAt = System.nanoTime();
        }
        outbox.commit();
        mustReport = false;
        unreported = !report;
        copy.write(commit, Brokers.await(Objects.requireNonNull(last)).offset() + 1);
    }

    private boolean isReportDue() {
        return System.nanoTime() - reportedAt >= REPORT_PERIOD;
    }
}
