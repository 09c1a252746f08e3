package dev.bloomcrawl.job.lists;

import dev.bloomcrawl.base.config.TextFiles;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;

/** A list that the user named: a file, or standard input for {@code -}. */
public record Input(Path path, String name) {
    public static Input of(Path path) {
        return new Input(path, path.toString().equals("-") ? "standard input" : path.toString());
    }

    /** Refuses a file that cannot be read before any work is done. */
    public void requireReadable() {
        try {
            if (!isStandard()) {
                path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
            }
        } catch (IOException e) {
            throw TextFiles.unreadable(name, e);
        }
    }

    LineReader lines(Flushable beforeWaiting) {
        return new LineReader(open(), name, beforeWaiting);
    }

    /** Returns the same list in a form that can be read again: a pipe is copied into a folder. */
    Input rereadable(Path scratch) throws IOException {
        if (!isStandard() && (Files.isRegularFile(path) || Files.isDirectory(path))) {
            return this;
        }
        Path copy = Files.createTempFile(scratch, "input", null);
        try (InputStream in = open();
                OutputStream out = Files.newOutputStream(copy)) {
            in.transferTo(out);
        }
        return new Input(copy, name);
    }

    public boolean isStandard() {
        return path.toString().equals("-");
    }

    private InputStream open() {
        try {
            return isStandard() ? System.in : Files.newInputStream(path);
        } catch (IOException e) {
            throw TextFiles.unreadable(name, e);
        }
    }
}
