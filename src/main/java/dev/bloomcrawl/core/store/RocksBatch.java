package dev.bloomcrawl.core.store;

import java.util.Map;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** Edits that RocksDB applies as one. */
final class RocksBatch implements StoreEdits<RocksDBException>, AutoCloseable {
    interface Filler {
        void fill(RocksBatch batch) throws RocksDBException;
    }

    final WriteBatch batch = new WriteBatch();
    private final Map<Family, ColumnFamilyHandle> families;

    RocksBatch(Map<Family, ColumnFamilyHandle> families) {
        this.families = families;
    }

    @Override
    public void put(Family family, byte[] key, byte[] value) throws RocksDBException {
        batch.put(families.get(family), key, value);
    }

    @Override
    public void delete(Family family, byte[] key) throws RocksDBException {
        batch.delete(families.get(family), key);
    }

    @Override
    public void deleteRange(Family family, byte[] from, byte[] to) throws RocksDBException {
        batch.deleteRange(families.get(family), from, to);
    }

    @Override
    public void add(byte[] key, long more) throws RocksDBException {
        batch.merge(families.get(Family.GENERAL), key, Codec.counterValue(more));
    }

    @Override
    public void close() {
        batch.close();
    }
}
