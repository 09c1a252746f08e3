package dev.bloomcrawl.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.Fingerprint;
import java.util.List;
import java.util.Map;

/** Turns a commit into puts and deletes on the store's keys. An implementation says where those go. */
interface StoreEdits<E extends Exception> {
    void put(Family family, byte[] key, byte[] value) throws E;

    void delete(Family family, byte[] key) throws E;

    void deleteRange(Family family, byte[] from, byte[] to) throws E;

    /** Raises a counter in the general family. */
    void add(byte[] key, long more) throws E;

    default void applyAll(Commit commit) throws E {
        applyAdmissions(commit);
        applyQueues(commit);
        applyGeneral(commit);
        for (Map.Entry<Fingerprint, FetchHistory> history : commit.histories.entrySet()) {
            put(Family.VISITS, Codec.seenKey(history.getKey()), Codec.historyValue(history.getValue()));
        }
    }

    private void applyAdmissions(Commit commit) throws E {
        byte[] nothing = {};
        for (Fingerprint fingerprint : commit.admitted) {
            put(Family.SEEN, Codec.seenKey(fingerprint), nothing);
        }
        if (!commit.admitted.isEmpty()) {
            put(
                    Family.ADMISSIONS,
                    Codec.admissionKey(commit.totals().get(Totals.Count.ADMITTED)),
                    Codec.fingerprints(commit.admitted));
        }
        if (commit.checkpointCovers >= 0) {
            deleteRange(Family.ADMISSIONS, Codec.admissionKey(0), Codec.admissionKey(commit.checkpointCovers + 1));
        }
    }

    private void applyQueues(Commit commit) throws E {
        for (List<QueuedUrl> entries : List.of(commit.enqueued, commit.rewritten)) {
            for (QueuedUrl entry : entries) {
                String origin = entry.url().origin();
                put(Family.QUEUE, Codec.queueKey(origin, entry.position()), Codec.queueValue(origin, entry));
            }
        }
        for (QueuedUrl entry : commit.dequeued) {
            delete(Family.QUEUE, Codec.queueKey(entry.url().origin(), entry.position()));
        }
    }

    private void applyGeneral(Commit commit) throws E {
        if (commit.beginsPass) {
            deleteRange(Family.GENERAL, Codec.PAGES_PREFIX, Codec.endOf(Codec.PAGES_PREFIX));
        }
        for (HeldUrl url : commit.released) {
            delete(Family.GENERAL, Codec.heldKey(url));
        }
        for (HeldUrl url : commit.held) {
            put(Family.GENERAL, Codec.heldKey(url), Codec.heldValue(url));
        }
        for (Map.Entry<String, Long> host : commit.pagesByHost.entrySet()) {
            add(Codec.pagesKey(host.getKey()), host.getValue());
        }
        for (Map.Entry<MetadataKey, String> note : commit.metadata.entrySet()) {
            put(
                    Family.GENERAL,
                    Codec.metadataKey(note.getKey()),
                    note.getValue().getBytes(UTF_8));
        }
        put(Family.GENERAL, Codec.TOTALS_KEY, Codec.totalsValue(commit.totals()));
    }
}
