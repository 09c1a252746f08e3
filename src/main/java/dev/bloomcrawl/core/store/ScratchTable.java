package dev.bloomcrawl.core.store;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/**
 * A table on disk that need not outlive its process, for work that is larger than memory. For one thread. {@link
 * RocksLibrary} must have been loaded; every method throws {@link StoreException} when the disk fails.
 */
public final class ScratchTable implements AutoCloseable {
    private final RocksOptions options = new RocksOptions();
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final List<ColumnFamilyHandle> handles = new ArrayList<>();
    private final RocksDB db;
    private final RocksPath path;

    public ScratchTable(Path directory) {
        options.database.setCreateIfMissing(true).setAvoidFlushDuringShutdown(true);
        path = new RocksPath(directory);
        try {
            db = RocksDB.open(options.database, path.toString(), options.scratchFamily(), handles);
        } catch (RocksDBException e) {
            unlogged.close();
            path.close();
            options.close();
            throw StoreException.of(e);
        }
    }

    public byte @Nullable [] get(byte[] key) {
        try {
            return db.get(key);
        } catch (RocksDBException e) {
            throw StoreException.of(e);
        }
    }

    public void put(byte[] key, byte[] value) {
        try {
            db.put(unlogged, key, value);
        } catch (RocksDBException e) {
            throw StoreException.of(e);
        }
    }

    /** Visits the entries whose keys start with some bytes, in the order of their keys. */
    public void forEach(byte[] prefix, BiConsumer<byte[], byte[]> visitor) {
        try (RocksIterator entries = db.newIterator()) {
            for (entries.seek(prefix); entries.isValid(); entries.next()) {
                byte[] key = entries.key();
                if (!Arrays.equals(key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length)) {
                    return;
                }
                visitor.accept(key, entries.value());
            }
            entries.status();
        } catch (RocksDBException e) {
            throw StoreException.of(e);
        }
    }

    /** Returns the number that is kept under a key, or zero. */
    public long count(byte[] key) {
        byte[] value = get(key);
        return value == null ? 0 : ByteBuffer.wrap(value).getLong();
    }

    public void put(byte[] key, long count) {
        put(key, ByteBuffer.allocate(Long.BYTES).putLong(count).array());
    }

    /** Raises a key's count by one if it is as expected, and returns whether it did. */
    public boolean advance(byte[] key, long expected) {
        boolean asExpected = count(key) == expected;
        if (asExpected) {
            put(key, expected + 1);
        }
        return asExpected;
    }

    @Override
    public void close() {
        handles.forEach(ColumnFamilyHandle::close);
        db.close();
        unlogged.close();
        path.close();
        options.close();
    }
}
