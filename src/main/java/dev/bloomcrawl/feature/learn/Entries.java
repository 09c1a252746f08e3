package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.MetadataKey;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One class's entries in the store. Each name is a hash, so a look-up costs the same however many there are. */
public record Entries(CommitLog log, String kind) {
    /** Returns the words of an entry, of which the last may hold spaces. There are none if it is missing or was cleared. */
    public List<String> get(String about, int words) {
        String value = log.metadata(keyOf(about));
        return value == null || value.isEmpty() ? List.of() : List.of(value.split(" ", words));
    }

    /** Returns the number that an entry starts with, or zero. */
    public long number(String about) {
        return get(about, 2).stream().limit(1).mapToLong(Long::parseLong).sum();
    }

    public void put(String about, Object... words) {
        log.put(keyOf(about), Stream.of(words).map(Object::toString).collect(Collectors.joining(" ")));
    }

    private MetadataKey keyOf(String about) {
        return MetadataKey.Topic.DUPLICATES.of(kind + Long.toUnsignedString(Hashes.of(about), 36));
    }
}
