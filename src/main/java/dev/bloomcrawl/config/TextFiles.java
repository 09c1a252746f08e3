package dev.bloomcrawl.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.apache.commons.io.input.XmlStreamReader;

/** The files that users write. */
public final class TextFiles {
    static final String NOT_UTF_8 = "is not UTF-8 text; save the file as UTF-8";

    private TextFiles() {}

    /** Reads UTF-8, or what a byte order mark says. Bytes that do not fit become U+FFFD. */
    static Reader open(InputStream bytes) throws IOException {
        return XmlStreamReader.builder().setInputStream(bytes).get();
    }

    public static ConfigException unreadable(String name, IOException cause) {
        String reason = cause instanceof NoSuchFileException
                ? "no such file"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new ConfigException("cannot read " + name + ": " + reason);
    }
}
