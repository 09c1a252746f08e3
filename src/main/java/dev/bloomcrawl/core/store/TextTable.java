package dev.bloomcrawl.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A part of a {@link ScratchTable} whose keys and values are rows of text. A NUL in any text becomes a space. */
public record TextTable(ScratchTable table, String name) {
    /** Returns null if the key has no row. */
    public @Nullable List<String> get(String key) {
        byte[] row = table.get(keyOf(key));
        return row == null ? null : unpack(row);
    }

    public void put(String key, Object... row) {
        table.put(keyOf(key), join(row).getBytes(UTF_8));
    }

    /** Raises the number under a key by one, and returns it. */
    public long increment(String key) {
        long count = count(key) + 1;
        table.put(keyOf(key), count);
        return count;
    }

    public long count(String key) {
        return table.count(keyOf(key));
    }

    /** Visits the rows whose keys start with a text, in the order of their keys. */
    public void forEach(String prefix, Consumer<List<String>> visitor) {
        table.forEach(keyOf(prefix), (key, row) -> visitor.accept(unpack(row)));
    }

    /** Makes a key of several parts, which sorts by each in turn. */
    public static String join(Object... parts) {
        StringJoiner joined = new StringJoiner("\0");
        for (Object part : parts) {
            joined.add(part.toString().replace('\0', ' '));
        }
        return joined.toString();
    }

    private byte[] keyOf(String key) {
        return (name + '\0' + key).getBytes(UTF_8);
    }

    private static List<String> unpack(byte[] row) {
        return List.of(new String(row, UTF_8).split("\0", -1));
    }
}
