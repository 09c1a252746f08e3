package dev.bloomcrawl.store;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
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
        File folder = Files.createTempDirectory(scratch, "native").toFile();
        try {
            NativeLibraryLoader.getInstance().loadLibrary(folder.getPath());
            RocksDB.loadLibrary();
            loaded = true;
        } catch (UnsatisfiedLinkError | RuntimeException e) {
            throw new IOException("cannot load RocksDB's native library: " + e.getMessage(), e);
        } finally {
            // Windows cannot delete a loaded library; the next run clears the scratch folder.
            File[] unpacked = folder.listFiles();
            for (File file : unpacked == null ? new File[0] : unpacked) {
                file.delete();
            }
            folder.delete();
        }
    }
}
