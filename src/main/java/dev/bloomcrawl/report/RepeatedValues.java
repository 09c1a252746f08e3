package dev.bloomcrawl.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.store.ScratchTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The largest groups of pages that share a value. All pages are {@linkplain #count counted}, and then all {@linkplain #collect collected}. */
final class RepeatedValues {
    private static final int URLS_SHOWN = 5;

    record Group(String value, String label, long size, List<String> urls) {}

    final TopItems<Group> groups = new TopItems<>(Audit.ROWS, Comparator.comparingLong(Group::size));
    private final Map<String, Group> shown = new HashMap<>();
    private final ScratchTable table;
    private final String prefix;

    RepeatedValues(ScratchTable table, String prefix) {
        this.table = table;
        this.prefix = prefix;
    }

    void count(String value) {
        table.put(keyOf(value), table.count(keyOf(value)) + 1);
    }

    void collect(String value, String label, String url) {
        long size = table.count(keyOf(value));
        if (size > 1) {
            // So that only the first of a group starts it.
            table.put(keyOf(value), 0);
            Group group = new Group(value, label, size, new ArrayList<>());
            shown.put(value, group);
            Group dropped = groups.add(group);
            if (dropped != null) {
                shown.remove(dropped.value());
            }
        }
        Group group = shown.get(value);
        if (group != null && group.urls().size() < URLS_SHOWN) {
            group.urls().add(url);
        }
    }

    private byte[] keyOf(String value) {
        return (prefix + value).getBytes(UTF_8);
    }
}
