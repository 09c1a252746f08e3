package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.core.store.Totals.Count;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All changes since the commit before, as plain data. They become durable together or not at all. Not thread-safe. */
public final class Commit {
    /** Something for an output besides {@code pages.jsonl}, which stands or falls with the commit. */
    public interface Attachment {
        long weight();
    }

    final Set<Fingerprint> admitted = new LinkedHashSet<>();
    final List<QueuedUrl> enqueued = new ArrayList<>();
    final List<QueuedUrl> rewritten = new ArrayList<>();
    final List<QueuedUrl> dequeued = new ArrayList<>();
    final List<HeldUrl> held = new ArrayList<>();
    final List<HeldUrl> released = new ArrayList<>();
    final Map<String, Long> pagesByHost = new HashMap<>();
    final Map<MetadataKey, String> metadata = new HashMap<>();
    final Map<Fingerprint, FetchHistory> histories = new HashMap<>();
    long checkpointCovers = -1;
    boolean beginsPass;

    private final List<Attachment> attachments = new ArrayList<>();

    private final List<OutputLine> lines = new ArrayList<>();
    private final Totals totals;
    private long weight;

    public Commit(Totals before) {
        this.totals = before.copy();
    }

    /** Gives a URL the next admission number. */
    public void admit(Fingerprint fingerprint) {
        admitted.add(fingerprint);
        totals.add(Count.ADMITTED, 1);
        weight += 80;
    }

    /** Puts an entry behind those of its origin that have the same {@linkplain Priority#rank rank}. */
    public void enqueue(QueuedUrl entry, int rank) {
        enqueue(entry, rank, false);
    }

    /** Queues a URL of an earlier pass, ahead of those of its rank that were never fetched. */
    public void enqueueAgain(QueuedUrl entry, int rank, Fingerprint fingerprint, FetchHistory last) {
        histories.put(fingerprint, last.queuedAgain());
        enqueue(entry, rank, true);
    }

    /** Starts the counts of pages anew. Only in a commit that has no lines. */
    public void beginPass() {
        beginsPass = true;
        totals.beginPass();
    }

    /** Sends a URL to the shard that owns its host. */
    public void forward(ForwardedLink link) {
        attach(link);
        totals.add(Count.LINKS_SENT, 1);
    }

    public void attach(Attachment attachment) {
        attachments.add(attachment);
        weight += attachment.weight();
    }

    public <T extends Attachment> List<T> attachments(Class<T> type) {
        return attachments.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Replaces the entry that has the same origin and position. */
    public void rewrite(QueuedUrl entry) {
        rewritten.add(entry);
        weight += entry.weight();
    }

    /** Takes an entry off its queue, and adds the lines that it owed. */
    public void finish(QueuedUrl entry, List<OutputLine> owed) {
        dequeued.add(entry);
        totals.add(Count.DEQUEUED, 1);
        weight += entry.weight();
        if (!owed.isEmpty()) {
            pagesByHost.merge(entry.url().host(), (long) owed.size(), Long::sum);
            owed.forEach(this::addLine);
        }
    }

    /** Gives a queued entry another rank. */
    public void move(QueuedUrl entry, int rank) {
        finish(entry, List.of());
        enqueue(entry, rank);
    }

    /** Puts an entry behind all others of its queue. */
    public void moveToEnd(QueuedUrl entry) {
        move(entry, Priority.rank(Integer.MAX_VALUE, Priority.LAST));
    }

    public void hold(HeldUrl url) {
        held.add(url);
        weight += url.entry().weight();
    }

    public void release(HeldUrl url) {
        released.add(url);
        weight += url.entry().weight();
    }

    public void put(MetadataKey key, String text) {
        metadata.put(key, text);
        weight += 150 + key.name().length() + text.length();
    }

    /** Records that a published checkpoint holds the admissions up to a number, which need no replay from now on. */
    public void checkpointed(long covers, long epochMillis) {
        checkpointCovers = covers;
        totals.set(Count.CHECKPOINT_COVERS, covers);
        totals.set(Count.CHECKPOINT_EPOCH_MILLIS, epochMillis);
    }

    public Totals totals() {
        return totals;
    }

    public boolean admits(Fingerprint fingerprint) {
        return admitted.contains(fingerprint);
    }

    public int admissions() {
        return admitted.size();
    }

    @Nullable
    FetchHistory history(Fingerprint fingerprint) {
        return histories.get(fingerprint);
    }

    public @Nullable String metadata(MetadataKey key) {
        return metadata.get(key);
    }

    public List<QueuedUrl> enqueued() {
        return Collections.unmodifiableList(enqueued);
    }

    public List<QueuedUrl> dequeued() {
        return Collections.unmodifiableList(dequeued);
    }

    public List<OutputLine> lines() {
        return Collections.unmodifiableList(lines);
    }

    /** Returns the number of requests that would be made again if this commit were lost. */
    public int requests() {
        return dequeued.size() + rewritten.size();
    }

    /** Returns roughly the bytes of heap that it holds. */
    public long weight() {
        return weight;
    }

    private void enqueue(QueuedUrl entry, int rank, boolean ahead) {
        enqueued.add(entry.placed(rank, ahead, totals.add(Count.ENQUEUED, 1)));
        weight += entry.weight();
    }

    private void addLine(OutputLine line) {
        histories.put(line.fingerprint(), line.history().writtenAt(totals.get(Count.OUTPUT_LENGTH)));
        totals.add(Count.OUTPUT_LENGTH, line.bytes().length);
        if (line.change() != null) {
            totals.add(Count.of(line.change()), 1);
        }
        for (Gap gap : line.history().gaps()) {
            totals.add(gap.count, 1);
        }
        lines.add(line);
        weight += line.bytes().length;
        totals.add(Count.PAGES, 1);
        totals.add(Count.RESPONSES, line.status() == 0 ? 0 : 1);
        totals.add(Count.ERRORS, line.failed() ? 1 : 0);
        totals.add(
                Count.STATUS_LATER, !line.failed() && line.status() < 500 && HttpStatus.mayPass(line.status()) ? 1 : 0);
        switch (line.failed() ? 0 : line.status() / 100) {
            case 2 -> totals.add(Count.STATUS_2XX, 1);
            case 3 -> totals.add(Count.STATUS_3XX, 1);
            case 4 -> totals.add(Count.STATUS_4XX, 1);
            case 5 -> totals.add(Count.STATUS_5XX, 1);
            default -> {}
        }
    }
}
