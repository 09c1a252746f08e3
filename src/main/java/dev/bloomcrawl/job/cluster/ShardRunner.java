package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.ForwardedLink;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.ShardDriver;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one shard on a thread of its own, for as long as this node holds it. The consumer group only says which node
 * should run a shard. Two nodes cannot both commit for it, because they share a transactional id, and Kafka accepts
 * only its latest user.
 */
final class ShardRunner {
    private static final Logger LOG = LoggerFactory.getLogger(ShardRunner.class);

    private static final Duration POLL = Duration.ofMillis(25);

    /** A transaction costs far more than a local commit, so they are kept further apart. */
    private static final long SHORTEST_GAP = Duration.ofMillis(50).toNanos();

    private static final long LONGEST_GAP = Duration.ofMillis(250).toNanos();

    private final Node.Shared node;
    private final int shard;
    private final Consumer<Throwable> onFailure;
    private final Thread thread;
    private final KafkaRetries retries = new KafkaRetries();
    private volatile boolean leaving;
    private volatile boolean abandoned;
    private boolean waiting;

    ShardRunner(Node.Shared node, int shard, Consumer<Throwable> onFailure) {
        this.node = node;
        this.shard = shard;
        this.onFailure = onFailure;
        thread = new Thread(this::hold, "bloomcrawl-shard-" + shard);
        thread.setDaemon(true);
        thread.start();
    }

    static String roleOf(int shard) {
        return "shard-" + shard;
    }

    /** Asks it to finish what is in flight and commit. */
    void leave() {
        leaving = true;
    }

    /** Waits for it to leave until a time, and then drops whatever is not committed. */
    void end(long deadline) throws InterruptedException {
        leave();
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        abandoned = true;
        thread.interrupt();
        thread.join();
    }

    private void hold() {
        try {
            while (!leaving) {
                try {
                    takeAndRun();
                } catch (KafkaException e) {
                    if (abandoned || !retries.allow(e)) {
                        throw e;
                    }
                    warn(e);
                    // If the shard has a new owner, wait to hear of it. Starting again would shut that owner out.
                    Thread.sleep(ThreadLocalRandom.current().nextLong(1000, 2000));
                }
            }
        } catch (Exception | Error e) {
            if (!abandoned) {
                onFailure.accept(e);
            }
        }
    }

    private void warn(KafkaException fault) {
        if (KafkaFaults.isFenced(fault)) {
            LOG.warn(
                    "shard {} was given up for dead, so its latest work is dropped and done again; nothing is lost",
                    shard);
        } else if (!waiting) {
            LOG.warn("shard {} waits for Kafka; nothing is lost ({})", shard, KafkaFaults.reason(fault));
            waiting = true;
        }
    }

    private void takeAndRun() throws IOException, InterruptedException {
        KafkaProducer<byte[], byte[]> producer = node.brokers().writer(roleOf(shard), node.transactionTime());
        try (ShardCache copy = new ShardCache(node.host().folderOf(shard), node.definition())) {
            producer.initTransactions();
            copy.restore(node.brokers(), shard);
            waiting = false;
            if (!leaving) {
                run(copy, new TransactionWriter(node, shard, producer, copy));
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private void run(ShardCache copy, TransactionWriter transactions) throws IOException, InterruptedException {
        Store store = copy.replica().store();
        TopicPartition links = node.brokers().partition(Topic.LINKS, shard);
        KafkaConsumer<byte[], byte[]> inbox = node.brokers().reader(List.of(links), 100);
        try (ClusterShard run = new ClusterShard(
                node.host(),
                store,
                copy.checkpoint,
                node.sharding().assignmentOf(shard),
                node.sharding().seedsOf(shard),
                transactions)) {
            inbox.seek(links, store.totals().get(Count.INBOX_OFFSET));
            try {
                run.engine.run(new ShardDriver() {
                    @Override
                    public boolean betweenCommits(boolean idle) throws IOException, InterruptedException {
                        if (transactions.hasNews(idle, node.statusReader().round())) {
                            run.forceCommit();
                        }
                        if (run.engine.checkpointIfDue()) {
                            // This is not waited for. If it fails, a later one deletes the same records.
                            node.brokers()
                                    .admin
                                    .deleteRecords(Map.of(
                                            links,
                                            RecordsToDelete.beforeOffset(
                                                    store.totals().get(Count.INBOX_OFFSET))));
                        }
                        receiveUntilCommit(inbox, run, idle);
                        return !leaving;
                    }

                    @Override
                    public boolean awaitWorkers(Duration longest) throws InterruptedException {
                        return run.awaitWorkers(longest);
                    }
                });
                transactions.reportNext();
                run.forceCommit();
                LOG.info("left shard {}", shard);
            } catch (OffsetOutOfRangeException e) {
                // A later owner may have trimmed the inbox, in which case this fails for the right reason.
                run.forceCommit();
                throw e;
            } catch (CancellationException e) {
                throw ErrorMessages.explained(
                        run.engine.causeOf(e), node.host().directory().root());
            }
        } finally {
            Brokers.drop(inbox);
        }
    }

    private void receiveUntilCommit(KafkaConsumer<byte[], byte[]> inbox, ClusterShard run, boolean idle)
            throws InterruptedException {
        CommitLog log = run.engine.shard.log;
        long start = System.nanoTime();
        boolean received = false;
        long gap;
        do {
            for (ConsumerRecord<byte[], byte[]> parcel :
                    inbox.poll(idle && !received ? Duration.ofNanos(LONGEST_GAP) : POLL)) {
                run.receive(ForwardedLink.unpack(parcel.value()), parcel.offset() + 1);
                received = true;
            }
            gap = System.nanoTime() - start;
        } while (gap < LONGEST_GAP
                && !log.isWorthCommitting()
                && !(gap >= SHORTEST_GAP && (idle || log.awaitDue(Duration.ZERO))));
    }
}
