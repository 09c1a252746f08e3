package dev.bloomcrawl.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.url.Fingerprint;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;

/** The store on RocksDB, laid out as {@link Codec} says. {@link RocksLibrary} must have been loaded. */
public final class RocksStore implements Store {
    private static final byte[] NOTHING = {};
    private static final byte[] AFTER_ALL = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

    /** How a store is opened. */
    public enum Access {
        CREATE,
        WRITE,
        /** A snapshot, which another process may be writing to. */
        READ
    }

    private final RocksOptions options = new RocksOptions();
    private final List<ColumnFamilyHandle> handles = new ArrayList<>();
    private final RocksDB db;
    private final ColumnFamilyHandle general;
    private final ColumnFamilyHandle seen;
    private final ColumnFamilyHandle admissions;
    private final ColumnFamilyHandle queue;

    /** Shared by every call and taken whole by close, because a call into a closed RocksDB crashes the JVM. */
    private final StampedLock inUse = new StampedLock();

    private boolean closed;

    public RocksStore(Path directory, Access access) {
        boolean create = access == Access.CREATE;
        options.database.setCreateIfMissing(create).setCreateMissingColumnFamilies(create);
        try {
            db = access == Access.READ
                    ? RocksDB.openReadOnly(options.database, directory.toString(), options.families, handles)
                    : RocksDB.open(options.database, directory.toString(), options.families, handles);
        } catch (RocksDBException e) {
            options.close();
            throw StoreException.of(e);
        }
        general = handles.get(0);
        seen = handles.get(1);
        admissions = handles.get(2);
        queue = handles.get(3);
    }

    @Override
    public void write(Commit commit) {
        run(() -> {
            try (WriteBatch batch = new WriteBatch()) {
                addAdmissions(commit, batch);
                addQueues(commit, batch);
                addGeneral(commit, batch);
                db.write(options.synced, batch);
            }
        });
    }

    private void addAdmissions(Commit commit, WriteBatch batch) throws RocksDBException {
        for (Fingerprint fingerprint : commit.admitted) {
            batch.put(seen, Codec.seenKey(fingerprint), NOTHING);
        }
        if (!commit.admitted.isEmpty()) {
            long last = commit.totals().get(Totals.Count.ADMITTED);
            batch.put(admissions, Codec.admissionKey(last), Codec.fingerprints(commit.admitted));
        }
        if (commit.checkpointCovers >= 0) {
            batch.deleteRange(admissions, Codec.admissionKey(0), Codec.admissionKey(commit.checkpointCovers + 1));
        }
    }

    private void addQueues(Commit commit, WriteBatch batch) throws RocksDBException {
        for (List<QueuedUrl> entries : List.of(commit.enqueued, commit.rewritten)) {
            for (QueuedUrl entry : entries) {
                String origin = entry.url().origin();
                batch.put(queue, Codec.queueKey(origin, entry.position()), Codec.queueValue(origin, entry));
            }
        }
        for (QueuedUrl entry : commit.dequeued) {
            batch.delete(queue, Codec.queueKey(entry.url().origin(), entry.position()));
        }
    }

    private void addGeneral(Commit commit, WriteBatch batch) throws RocksDBException {
        for (HeldUrl url : commit.released) {
            batch.delete(general, Codec.heldKey(url));
        }
        for (HeldUrl url : commit.held) {
            batch.put(general, Codec.heldKey(url), Codec.heldValue(url));
        }
        for (Map.Entry<String, Long> host : commit.pagesByHost.entrySet()) {
            byte[] pages = new byte[Long.BYTES];
            littleEndian(pages).putLong(host.getValue());
            batch.merge(general, Codec.pagesKey(host.getKey()), pages);
        }
        for (Map.Entry<Note, String> note : commit.notes.entrySet()) {
            batch.put(general, Codec.noteKey(note.getKey()), note.getValue().getBytes(UTF_8));
        }
        batch.put(general, Codec.TOTALS_KEY, Codec.totalsValue(commit.totals()));
    }

    @Override
    public Totals totals() {
        byte[] value = get(general, Codec.TOTALS_KEY);
        return value == null ? new Totals() : Codec.readTotals(value);
    }

    @Override
    public boolean isAdmitted(Fingerprint fingerprint) {
        return get(seen, Codec.seenKey(fingerprint)) != null;
    }

    @Override
    public void forEachAdmitted(Consumer<Fingerprint> visitor) {
        forEach(seen, NOTHING, AFTER_ALL, (key, value) -> visitor.accept(Codec.readFingerprint(ByteBuffer.wrap(key))));
    }

    @Override
    public void forEachAdmittedAfter(long number, Consumer<Fingerprint> visitor) {
        forEach(admissions, Codec.admissionKey(number + 1), AFTER_ALL, (key, value) -> {
            for (ByteBuffer fingerprints = ByteBuffer.wrap(value); fingerprints.hasRemaining(); ) {
                visitor.accept(Codec.readFingerprint(fingerprints));
            }
        });
    }

    @Override
    public boolean readQueue(String origin, long from, Predicate<QueuedUrl> visitor) {
        return scan(
                queue,
                Codec.queueKey(origin, from),
                Codec.queueEnd(origin),
                (key, value) -> visitor.test(Codec.readQueued(origin, key, value)));
    }

    @Override
    public List<String> queuedOriginsAfter(String origin, int limit) {
        List<String> origins = new ArrayList<>();
        run(() -> {
            try (RocksIterator keys = db.newIterator(queue)) {
                for (keys.seek(Codec.queueEnd(origin)); keys.isValid() && origins.size() < limit; ) {
                    String next = Codec.originOf(keys.key());
                    origins.add(next);
                    keys.seek(Codec.queueEnd(next));
                }
                keys.status();
            }
        });
        return origins;
    }

    @Override
    public void forEachHeld(Consumer<HeldUrl> visitor) {
        forEach(
                general,
                Codec.HELD_PREFIX,
                endOf(Codec.HELD_PREFIX),
                (key, value) -> visitor.accept(Codec.readHeld(key, value)));
    }

    @Override
    public long pagesOf(String host) {
        byte[] value = get(general, Codec.pagesKey(host));
        return value == null ? 0 : littleEndian(value).getLong();
    }

    @Override
    public @Nullable String note(Note note) {
        byte[] value = get(general, Codec.noteKey(note));
        return value == null ? null : new String(value, UTF_8);
    }

    @Override
    public void forEachNote(Note.Topic topic, BiConsumer<String, String> visitor) {
        byte[] prefix = Codec.noteKey(topic.of(""));
        forEach(general, prefix, endOf(prefix), (key, value) -> {
            String name = new String(key, prefix.length, key.length - prefix.length, UTF_8);
            visitor.accept(name, new String(value, UTF_8));
        });
    }

    @Override
    public void forget(Note.Topic topic) {
        byte[] prefix = Codec.noteKey(topic.of(""));
        boolean empty = scan(general, prefix, endOf(prefix), (key, value) -> false);
        if (!empty) {
            run(() -> db.deleteRange(general, options.synced, prefix, endOf(prefix)));
        }
    }

    @Override
    public void close() {
        long stamp = inUse.writeLock();
        try {
            if (!closed) {
                closed = true;
                handles.forEach(ColumnFamilyHandle::close);
                db.close();
                options.close();
            }
        } finally {
            inUse.unlockWrite(stamp);
        }
    }

    /** Returns one of RocksDB's own properties. */
    @Nullable
    String property(String name) {
        return call(() -> db.getProperty(name));
    }

    private byte @Nullable [] get(ColumnFamilyHandle family, byte[] key) {
        return call(() -> db.get(family, key));
    }

    private void forEach(ColumnFamilyHandle family, byte[] from, byte[] to, BiConsumer<byte[], byte[]> visitor) {
        scan(family, from, to, (key, value) -> {
            visitor.accept(key, value);
            return true;
        });
    }

    /** Returns whether the visitor let it reach the end. */
    private boolean scan(ColumnFamilyHandle family, byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
        return Boolean.TRUE.equals(call(() -> {
            // Without the bound, an empty range would be searched through its neighbours' tombstones.
            try (Slice end = new Slice(to);
                    ReadOptions bounded = new ReadOptions().setIterateUpperBound(end);
                    RocksIterator entries = db.newIterator(family, bounded)) {
                for (entries.seek(from); entries.isValid(); entries.next()) {
                    if (!visitor.test(entries.key(), entries.value())) {
                        return false;
                    }
                }
                entries.status();
                return true;
            }
        }));
    }

    private void run(Action action) {
        call(() -> {
            action.run();
            return null;
        });
    }

    private <T> @Nullable T call(Query<T> query) {
        long stamp = inUse.readLock();
        try {
            if (closed) {
                throw new StoreException("the store is closed", null);
            }
            return query.run();
        } catch (RocksDBException e) {
            throw StoreException.of(e);
        } finally {
            inUse.unlockRead(stamp);
        }
    }

    private static byte[] endOf(byte[] prefix) {
        byte[] end = Arrays.copyOf(prefix, prefix.length);
        end[end.length - 1]++;
        return end;
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private interface Action {
        void run() throws RocksDBException;
    }

    private interface Query<T> {
        @Nullable
        T run() throws RocksDBException;
    }
}
