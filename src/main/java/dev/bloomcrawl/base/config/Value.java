package dev.bloomcrawl.base.config;

import dev.bloomcrawl.model.ConfigException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value as the user wrote it, and where. */
sealed interface Value {
    Place place();

    /**
     * Where something was written.
     *
     * @param name a file and line, or a flag
     * @param folder what a relative path there is relative to
     */
    record Place(String name, Path folder) {
        static final Place DEFAULTS = new Place("defaults", Path.of(""));

        ConfigException error(String message) {
            return new ConfigException(name + ": " + message);
        }
    }

    record Empty(Place place) implements Value {}

    record Text(String text, Place place) implements Value {}

    record Items(List<Value> items, Place place) implements Value {}

    record Fields(Map<String, Field> fields, Place place) implements Value {}

    /** A value in a mapping, with the place of its key. */
    record Field(Value value, Place place) {}

    /** Wraps a default. */
    static Value of(@Nullable Object plain) {
        if (plain instanceof List<?> items) {
            return new Items(items.stream().map(Value::of).toList(), Place.DEFAULTS);
        }
        if (plain instanceof Map) {
            return new Fields(new LinkedHashMap<>(), Place.DEFAULTS);
        }
        return plain == null ? new Empty(Place.DEFAULTS) : new Text(plain.toString(), Place.DEFAULTS);
    }
}
