package dev.bloomcrawl.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.Fingerprint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.FlushOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteOptions;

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
    private final RocksPath path;
    private final Map<Family, ColumnFamilyHandle> families = new EnumMap<>(Family.class);

    /** Shared by every call and taken whole by close, because a call into a closed RocksDB crashes the JVM. */
    private final StampedLock inUse = new StampedLock();

    private boolean closed;

    public RocksStore(Path directory, Access access) {
        boolean create = access == Access.CREATE;
        options.database.setCreateIfMissing(create).setCreateMissingColumnFamilies(create);
        if (access == Access.READ) {
            // A file that is open stays readable when the writer deletes it.
            options.database.setMaxOpenFiles(-1);
        }
        path = new RocksPath(directory);
        try {
            db = access == Access.READ
                    ? RocksDB.openReadOnly(options.database, path.toString(), options.families, handles)
                    : RocksDB.open(options.database, path.toString(), options.families, handles);
        } catch (RocksDBException e) {
            options.close();
            path.close();
            throw StoreException.of(e);
        }
        for (Family family : Family.values()) {
            families.put(family, handles.get(families.size()));
        }
    }

    /** Returns whether a store's folder has the log of its latest writes. Copying tools often leave out {@code *.log}. */
    public static boolean hasWriteAheadLog(Path directory) throws IOException {
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(directory, "*.log")) {
            return logs.iterator().hasNext();
        }
    }

    @Override
    public void write(Commit commit) {
        write(options.synced, batch -> batch.applyAll(commit));
    }

    void writeUnsynced(RocksBatch.Filler filler) {
        write(options.unsynced, filler);
    }

    private void write(WriteOptions how, RocksBatch.Filler filler) {
        run(() -> {
            try (RocksBatch edits = new RocksBatch(families)) {
                filler.fill(edits);
                db.write(how, edits.batch);
            }
        });
    }

    @Override
    public @Nullable FetchHistory history(Fingerprint fingerprint) {
        byte[] value = get(Family.VISITS, Codec.seenKey(fingerprint));
        return value == null ? null : Codec.readHistory(new Unpacker(value));
    }

    @Override
    public Totals totals() {
        byte[] value = get(Family.GENERAL, Codec.TOTALS_KEY);
        return value == null ? new Totals() : Codec.readTotals(value);
    }

    @Override
    public boolean isAdmitted(Fingerprint fingerprint) {
        return get(Family.SEEN, Codec.seenKey(fingerprint)) != null;
    }

    @Override
    public void forEachAdmitted(Consumer<Fingerprint> visitor) {
        forEach(
                Family.SEEN,
                NOTHING,
                AFTER_ALL,
                (key, value) -> visitor.accept(Codec.readFingerprint(ByteBuffer.wrap(key))));
    }

    @Override
    public void forEachAdmittedAfter(long number, Consumer<Fingerprint> visitor) {
        forEach(Family.ADMISSIONS, Codec.admissionKey(number + 1), AFTER_ALL, (key, value) -> {
            for (ByteBuffer fingerprints = ByteBuffer.wrap(value); fingerprints.hasRemaining(); ) {
                visitor.accept(Codec.readFingerprint(fingerprints));
            }
        });
    }

    @Override
    public boolean readQueue(String origin, long from, Predicate<QueuedUrl> visitor) {
        return scan(
                Family.QUEUE,
                Codec.queueKey(origin, from),
                Codec.queueEnd(origin),
                (key, value) -> visitor.test(Codec.readQueued(origin, key, value)));
    }

    @Override
    public List<String> queuedOriginsAfter(String origin, int limit) {
        List<String> origins = new ArrayList<>();
        run(() -> {
            try (RocksIterator keys = db.newIterator(families.get(Family.QUEUE))) {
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
                Family.GENERAL,
                Codec.HELD_PREFIX,
                Codec.endOf(Codec.HELD_PREFIX),
                (key, value) -> visitor.accept(Codec.readHeld(key, value)));
    }

    @Override
    public long pagesOf(String host) {
        return Codec.readCounter(get(Family.GENERAL, Codec.pagesKey(host)));
    }

    @Override
    public @Nullable String metadata(MetadataKey key) {
        byte[] value = get(Family.GENERAL, Codec.metadataKey(key));
        return value == null ? null : new String(value, UTF_8);
    }

    @Override
    public void forEachMetadata(MetadataKey.Topic topic, BiConsumer<String, String> visitor) {
        byte[] prefix = Codec.metadataKey(topic.of(""));
        forEach(Family.GENERAL, prefix, Codec.endOf(prefix), (key, value) -> {
            String name = new String(key, prefix.length, key.length - prefix.length, UTF_8);
            visitor.accept(name, new String(value, UTF_8));
        });
    }

    @Override
    public void forget(MetadataKey.Topic topic) {
        byte[] prefix = Codec.metadataKey(topic.of(""));
        boolean empty = scan(Family.GENERAL, prefix, Codec.endOf(prefix), (key, value) -> false);
        if (!empty) {
            run(() -> db.deleteRange(families.get(Family.GENERAL), options.synced, prefix, Codec.endOf(prefix)));
        }
    }

    @Override
    public void flush() {
        run(() -> {
            try (FlushOptions waiting = new FlushOptions().setWaitForFlush(true)) {
                db.flush(waiting, handles);
            }
        });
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
                path.close();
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

    byte @Nullable [] get(Family family, byte[] key) {
        return call(() -> db.get(families.get(family), key));
    }

    private void forEach(Family family, byte[] from, byte[] to, BiConsumer<byte[], byte[]> visitor) {
        scan(family, from, to, (key, value) -> {
            visitor.accept(key, value);
            return true;
        });
    }

    /** Returns whether the visitor let it reach the end. */
    private boolean scan(Family family, byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
        return Boolean.TRUE.equals(call(() -> {
            // Without the bound, an empty range would be searched through its neighbours' tombstones.
            try (Slice end = new Slice(to);
                    ReadOptions bounded = new ReadOptions().setIterateUpperBound(end);
                    RocksIterator entries = db.newIterator(families.get(family), bounded)) {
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

    private interface Action {
        void run() throws RocksDBException;
    }

    private interface Query<T> {
        @Nullable
        T run() throws RocksDBException;
    }
}
