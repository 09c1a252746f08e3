package dev.bloomcrawl.job.lists;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.Canonicalizer;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.filter.Filter;
import dev.bloomcrawl.filter.KeyBatch;
import java.io.Flushable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Lines with their keys. A URL's key is its canonical form, as in a crawl; any other line is its own key. */
final class LineBatch {
    private static final int SIZE = 64;
    private static final int MAX_BYTES = 1 << 20;

    /** Deals with one batch. */
    interface Step {
        void take(LineBatch batch) throws IOException;
    }

    final KeyBatch hashes = new KeyBatch(SIZE);
    final List<byte[]> lines = new ArrayList<>();
    final List<byte[]> keys = new ArrayList<>();
    private long bytes;

    private LineBatch() {}

    /** Reads a list to its end. All that was read has been taken and flushed whenever it waits for more. */
    static void forEach(Input input, Canonicalizer urls, ListProgress progress, Flushable out, Step step)
            throws IOException {
        LineBatch batch = new LineBatch();
        Flushable handOver = () -> {
            step.take(batch);
            progress.advance(batch.size());
            batch.clear();
        };
        try (LineReader reader = input.lines(() -> {
            handOver.flush();
            out.flush();
        })) {
            while (reader.next()) {
                byte[] line = Arrays.copyOfRange(reader.buffer, reader.start, reader.end);
                batch.add(line, keyOf(line, urls));
                if (batch.hashes.isFull() || batch.bytes > MAX_BYTES) {
                    handOver.flush();
                }
            }
        }
        handOver.flush();
    }

    int size() {
        return lines.size();
    }

    /** Adds to a filter the keys that got a certain answer from the last one. */
    void addThoseAnswered(boolean answer, Filter filter) {
        KeyBatch chosen = new KeyBatch(SIZE);
        for (int i = 0; i < size(); i++) {
            if (hashes.answer(i) == answer) {
                chosen.add(keys.get(i), 0, keys.get(i).length);
            }
        }
        filter.add(chosen);
    }

    private void add(byte[] line, byte[] key) {
        lines.add(line);
        keys.add(key);
        hashes.add(key, 0, key.length);
        bytes += line.length + key.length;
    }

    private void clear() {
        lines.clear();
        keys.clear();
        hashes.clear();
        bytes = 0;
    }

    private static byte[] keyOf(byte[] line, Canonicalizer urls) {
        String text = new String(line, UTF_8).trim();
        boolean absolute =
                text.regionMatches(true, 0, "http://", 0, 7) || text.regionMatches(true, 0, "https://", 0, 8);
        // Bytes that are not UTF-8 would all become one character, and different lines one URL.
        WebUrl url = absolute && text.indexOf('\ufffd') < 0 ? WebUrl.parse(text) : null;
        return url == null ? line : urls.canonical(url).getBytes(UTF_8);
    }
}
