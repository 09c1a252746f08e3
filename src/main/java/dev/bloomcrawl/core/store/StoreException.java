package dev.bloomcrawl.core.store;

import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;

/** The store could not be read or written. The crawl cannot go on, whichever page was at hand. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static StoreException of(RocksDBException cause) {
        return new StoreException(String.valueOf(cause.getMessage()), cause);
    }
}
