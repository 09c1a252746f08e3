package dev.bloomcrawl.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.core.store.MetadataKey.Topic;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A local store that mirrors a log kept elsewhere, which is Kafka's in a cluster. Each write carries a mark that says
 * how much of the log it holds. Writes are not synced, as whatever a power cut takes can be read from the log again.
 */
public final class Replica implements AutoCloseable {
    /**
     * One record of the log. Only the last one for each key matters.
     *
     * @param key the ordinal of a {@link Family}, and a key in it
     * @param value null deletes it
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    public record Edit(byte[] key, byte @Nullable [] value) {}

    private static final MetadataKey MARK = Topic.CRAWL.of("replica_mark");
    private static final List<Family> FAMILIES = List.of(Family.values());
    private static final Set<Family> SHARED = EnumSet.of(Family.GENERAL, Family.SEEN, Family.QUEUE);

    private final RocksStore store;

    public Replica(Path directory) {
        store = new RocksStore(directory, RocksStore.Access.CREATE);
    }

    /** Returns the store, for reading. */
    public Store store() {
        return store;
    }

    /** Returns the mark of the latest write, or null if there was none. */
    public @Nullable String mark() {
        return store.metadata(MARK);
    }

    /** Returns the log's records for a commit that is not written yet. Metadata of the given topics is left out. */
    public List<Edit> editsOf(Commit commit, Set<Topic> keptHere) {
        List<Edit> edits = new ArrayList<>();
        new StoreEdits<RuntimeException>() {
            @Override
            public void put(Family family, byte[] key, byte[] value) {
                tell(family, key, value);
            }

            @Override
            public void delete(Family family, byte[] key) {
                tell(family, key, null);
            }

            @Override
            public void deleteRange(Family family, byte[] from, byte[] to) {
                if (SHARED.contains(family)) {
                    throw new IllegalArgumentException("the log cannot delete a range");
                }
            }

            @Override
            public void add(byte[] key, long more) {
                put(Family.GENERAL, key, Codec.counterValue(Codec.readCounter(store.get(Family.GENERAL, key)) + more));
            }

            private void tell(Family family, byte[] key, byte @Nullable [] value) {
                if (SHARED.contains(family) && !(family == Family.GENERAL && Codec.isMetadataOn(keptHere, key))) {
                    edits.add(new Edit(
                            ByteBuffer.allocate(1 + key.length)
                                    .put((byte) FAMILIES.indexOf(family))
                                    .put(key)
                                    .array(),
                            value));
                }
            }
        }.applyAll(commit);
        return edits;
    }

    /** Applies a commit that the log has. */
    public void write(Commit commit, String mark) {
        store.writeUnsynced(batch -> {
            batch.applyAll(commit);
            batch.put(Family.GENERAL, Codec.metadataKey(MARK), mark.getBytes(UTF_8));
        });
    }

    /** Applies records that were read from the log. */
    public void apply(List<Edit> edits, String mark) {
        store.writeUnsynced(batch -> {
            for (Edit edit : edits) {
                Family family = FAMILIES.get(edit.key[0]);
                byte[] key = Arrays.copyOfRange(edit.key, 1, edit.key.length);
                if (edit.value == null) {
                    batch.delete(family, key);
                } else {
                    batch.put(family, key, edit.value);
                }
            }
            batch.put(Family.GENERAL, Codec.metadataKey(MARK), mark.getBytes(UTF_8));
        });
    }

    @Override
    public void close() {
        store.close();
    }
}
