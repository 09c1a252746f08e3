package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The seeds of a crawl, from the settings and then from a list, read one at a time. A bad line is reported and skipped. */
public final class Seeds implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Seeds.class);
    private static final int MAX_LINE = 65_536;

    private final Iterator<String> given;
    private final Reader list;
    private final String name;
    private final boolean keepsRoutes;
    private final SeedLines lines = new SeedLines();
    private final char[] buffer = new char[8192];
    private final StringBuilder line = new StringBuilder();
    private int position;
    private int end;
    private boolean afterReturn;
    private long lineNumber;
    private @Nullable WebUrl peeked;

    private Seeds(Settings settings, InputStream list, String name) throws IOException {
        this.given = settings.seeds().iterator();
        this.list = TextFiles.open(list);
        this.name = name;
        this.keepsRoutes = settings.render().isOn();
    }

    /** Opens the seeds that the settings name. A stream, if there is one, takes the place of {@code seeds_file}. */
    public static Seeds open(Settings settings, @Nullable InputStream stream) {
        Path file = settings.seedsFile();
        String name = stream != null ? "standard input" : file == null ? "" : file.toString();
        try {
            InputStream list =
                    stream != null ? stream : file == null ? InputStream.nullInputStream() : Files.newInputStream(file);
            return new Seeds(settings, list, name);
        } catch (IOException e) {
            throw new ConfigException(TextFiles.unreadable(name, e).getMessage()
                    + "; it is the list of seeds that -s or seeds_file names");
        }
    }

    /** Returns whether there are no more. */
    public boolean isEmpty() {
        peeked = next();
        return peeked == null;
    }

    /** Refuses a crawl that would have no seed. */
    public void requireOne() {
        if (isEmpty()) {
            throw new ConfigException(
                    name.isEmpty()
                            ? "no seeds; give a URL, a list with -s FILE, or seeds in the file that -c names"
                            : "no valid seed in " + name + "; it should hold one URL or host name a line");
        }
    }

    /** Returns null after the last one. */
    public @Nullable WebUrl next() {
        WebUrl seed = peeked;
        peeked = null;
        if (seed == null && given.hasNext()) {
            seed = WebUrl.restore(given.next());
        }
        while (seed == null && readLine()) {
            try {
                if (line.length() > MAX_LINE) {
                    throw new IllegalArgumentException("it is over " + MAX_LINE + " characters long");
                }
                seed = lines.read(wholeRow());
            } catch (IllegalArgumentException e) {
                LOG.warn("{}:{}: line skipped: {}", name, lineNumber, e.getMessage());
            }
        }
        return seed == null || keepsRoutes ? seed : seed.withoutRoute();
    }

    /** Returns the list's name, for messages. */
    public String name() {
        return name;
    }

    /** Returns the line of the latest seed, or zero if it is not from the list. */
    public long lineNumber() {
        return lineNumber;
    }

    /** Returns the fragment that the latest seed was written with, or the empty string. */
    public String fragment() {
        return lines.fragment;
    }

    /** Returns the line that was read, with those that a quoted cell in it runs on to. */
    private String wholeRow() {
        long first = lineNumber;
        String row = line.toString();
        while (lines.endsInsideCell(row)) {
            if (row.length() > MAX_LINE || !readLine()) {
                throw new ConfigException(name + ":" + first + ": a cell's quote is never closed");
            }
            row = row + " " + line;
        }
        return row;
    }

    /** Unlike BufferedReader, this holds no more than the limit of a line without end. */
    private boolean readLine() {
        line.setLength(0);
        lineNumber++;
        while (position < end || fill()) {
            char c = buffer[position++];
            boolean restOfLineEnd = afterReturn && c == '\n';
            afterReturn = c == '\r';
            if (c == '\0') {
                throw new ConfigException(name + " is not plain text; save it as text or CSV, in UTF-8");
            } else if (c != '\n' && c != '\r') {
                line.append(c).setLength(Math.min(line.length(), MAX_LINE + 1));
            } else if (!restOfLineEnd) {
                return true;
            }
        }
        return line.length() > 0;
    }

    private boolean fill() {
        try {
            position = 0;
            end = list.read(buffer);
            return end > 0;
        } catch (IOException e) {
            throw TextFiles.unreadable(name, e);
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(list);
    }
}
