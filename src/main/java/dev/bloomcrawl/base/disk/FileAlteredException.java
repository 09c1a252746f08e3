package dev.bloomcrawl.base.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Says that something else has changed a file that the crawl writes. */
public final class FileAlteredException extends IOException {
    private static final long serialVersionUID = 1L;

    public FileAlteredException(Path file, String how) {
        super(file + " " + how + "; put it back as it was, or start a new crawl in another directory");
    }

    public static void requireLength(Path file, long written) throws IOException {
        if (!Files.exists(file)) {
            throw new FileAlteredException(file, "is missing, and it held " + written + " bytes of pages");
        }
        long size = Files.size(file);
        if (size < written) {
            throw new FileAlteredException(
                    file, "was shortened to " + size + " of the " + written + " bytes that the crawl wrote");
        }
    }
}
