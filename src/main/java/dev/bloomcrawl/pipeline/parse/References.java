package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.FingerprintGuesser;
import java.nio.charset.StandardCharsets;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * A page's references, in order. Most links lead to a URL that the crawl knows, so the scanner keeps a plain one as its place in
 * the page's bytes, and a string is made only if it is asked for.
 */
final class References extends AbstractList<String> implements RandomAccess {
    private static final int[] NO_PLACES = {};

    /** For each: its start and end in the page, or -1 and its index among the texts. */
    private int[] places = NO_PLACES;

    private final List<String> texts = new ArrayList<>();
    private byte[] page = {};
    private int size;

    @Override
    public boolean add(String text) {
        texts.add(text);
        addPlace(-1, texts.size() - 1);
        return true;
    }

    /** Adds one that is written in ASCII, with no character reference. */
    void add(byte[] bytes, int start, int end) {
        page = bytes;
        addPlace(start, end);
    }

    @Override
    public String get(int index) {
        int start = places[2 * Objects.checkIndex(index, size)];
        int end = places[2 * index + 1];
        return start < 0 ? texts.get(end) : new String(page, start, end - start, StandardCharsets.ISO_8859_1);
    }

    /** Returns what a guesser makes of one, or null if it is not kept as bytes. */
    @Nullable
    Fingerprint guess(int index, FingerprintGuesser guesser) {
        int start = places[2 * index];
        return start < 0 ? null : guesser.guess(page, start, places[2 * index + 1]);
    }

    @Override
    public int size() {
        return size;
    }

    private void addPlace(int start, int end) {
        if (2 * size == places.length) {
            places = Arrays.copyOf(places, Math.max(128, 2 * places.length));
        }
        places[2 * size] = start;
        places[2 * size++ + 1] = end;
    }
}
