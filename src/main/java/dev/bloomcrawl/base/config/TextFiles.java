package dev.bloomcrawl.base.config;

import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedReader;
import org.apache.commons.io.input.XmlStreamReader;

/** Opens the text files that users write, and explains why one cannot be read. */
public final class TextFiles {
    static final String NOT_UTF_8 = "is not UTF-8 text; save the file as UTF-8";

    static final int MAX_CHARACTERS = 16 << 20;

    private TextFiles() {}

    /** Reads a file of settings. */
    public static String readAll(Path file) {
        String text;
        try (InputStream bytes = Files.newInputStream(file);
                Reader reader = open(bytes)) {
            text = IOUtils.toString(new BoundedReader(reader, MAX_CHARACTERS + 1));
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
        if (text.length() > MAX_CHARACTERS) {
            throw new ConfigException(file + " is over 16 MB; only seeds_file may be longer");
        }
        if (text.indexOf('\0') >= 0) {
            throw new ConfigException(file + " " + NOT_UTF_8);
        }
        return text;
    }

    /** Reads UTF-8, or what a byte order mark says. Bytes that do not fit become U+FFFD. */
    public static Reader open(InputStream bytes) throws IOException {
        return XmlStreamReader.builder().setInputStream(bytes).get();
    }

    public static ConfigException unreadable(String name, IOException cause) {
        String reason = cause instanceof NoSuchFileException
                ? "no such file"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new ConfigException("cannot read " + name + ": " + reason);
    }
}
