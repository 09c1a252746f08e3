package dev.bloomcrawl.base.system;

import com.github.luben.zstd.util.Native;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Loads zstd's native library. By itself it would try only the system's temporary folder. */
public final class ZstdLibrary {
    private ZstdLibrary() {}

    public static void load(@Nullable Path scratch) {
        try {
            if (!Native.isLoaded()) {
                TempFolders.loadLibrary("zstd", scratch, Native::load);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
