package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.system.TempFolders;
import java.io.IOException;
import java.nio.file.Path;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/**
 * Loads RocksDB's native library. Left to itself RocksDB unpacks it into the system's temporary folder, where every
 * kill would leave 17 MB behind.
 */
public final class RocksLibrary {
    private static boolean loaded;

    private RocksLibrary() {}

    /** Loads it from {@code java.library.path}, or else by way of a folder that is emptied again at once. */
    public static synchronized void load(Path scratch) throws IOException {
        if (loaded) {
            return;
        }
        TempFolders.loadLibrary(
                "RocksDB", scratch, folder -> NativeLibraryLoader.getInstance().loadLibrary(folder.getPath()));
        RocksDB.loadLibrary();
        loaded = true;
    }
}
